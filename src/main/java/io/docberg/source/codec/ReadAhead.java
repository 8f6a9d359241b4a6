package io.docberg.source.codec;

import com.google.common.util.concurrent.Uninterruptibles;
import io.docberg.source.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Reads a stream on a thread of its own, so that decompressing overlaps the reader's work. */
public final class ReadAhead extends BulkInputStream {
  /** The stored size from which a file repays a thread and its buffers. */
  public static final long WORTHWHILE_SIZE = 2L << 20;

  private static final int BLOCK_SIZE = 512 << 10;
  private static final int BLOCKS = 32;

  /** Follows the last block, or takes the place of the one that failed. */
  private static final ByteBuffer END = ByteBuffer.allocate(0);

  private final InputStream source;
  private final BlockingQueue<ByteBuffer> filled = new ArrayBlockingQueue<>(BLOCKS + 1);
  private final BlockingQueue<ByteBuffer> free = new ArrayBlockingQueue<>(BLOCKS);
  private final Thread filler = new Thread(this::fill, "docberg-read-ahead");
  private ByteBuffer current = ByteBuffer.allocate(BLOCK_SIZE).limit(0);
  private volatile @Nullable Throwable failure;

  private ReadAhead(InputStream source) {
    this.source = source;
  }

  public static ReadAhead start(InputStream source) {
    ReadAhead ahead = new ReadAhead(source);
    ahead.filler.setDaemon(true);
    ahead.filler.start();
    return ahead;
  }

  private void fill() {
    try {
      int count = BLOCK_SIZE;
      for (long made = 1; count == BLOCK_SIZE; made++) {
        ByteBuffer block = made < BLOCKS ? ByteBuffer.allocate(BLOCK_SIZE) : free.take();
        count = source.readNBytes(block.array(), 0, BLOCK_SIZE);
        filled.add(block.clear().limit(count));
      }
    } catch (IOException | InterruptedException | RuntimeException | Error thrown) {
      failure = thrown;
    } finally {
      filled.add(END);
    }
  }

  @Override
  protected int readSome(byte[] into, int offset, int length) throws IOException {
    while (!current.hasRemaining()) {
      if (current.capacity() == 0) {
        rethrowFailure();
        return -1;
      }
      free.add(current);
      try {
        current = filled.take();
      } catch (InterruptedException interrupted) {
        current = END;
        failure = interrupted;
        Thread.currentThread().interrupt();
      }
    }
    int count = Math.min(length, current.remaining());
    current.get(into, offset, count);
    return count;
  }

  private void rethrowFailure() throws IOException {
    Throwable thrown = failure;
    if (thrown instanceof InterruptedException) {
      throw new InterruptedIOException("the read was cancelled");
    } else if (thrown != null) {
      ExceptionUtils.rethrow(thrown);
    }
  }

  /** Waits for the thread, because a decompressor must not be freed while it runs. */
  @Override
  public void close() throws IOException {
    filler.interrupt();
    Uninterruptibles.joinUninterruptibly(filler);
    source.close();
  }
}
