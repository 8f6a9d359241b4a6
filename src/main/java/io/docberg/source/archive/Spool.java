package io.docberg.source.archive;

import com.github.luben.zstd.Zstd;
import com.google.common.collect.Iterators;
import io.docberg.error.DocbergException;
import io.docberg.spark.Tasks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps streams that have to wait, compressed, in one temporary file. The file is made at the first
 * use and has no name from then on, so nothing is left behind however the process ends.
 */
public final class Spool implements AutoCloseable {
  private static final int BLOCK_SIZE = 256 << 10;

  private record Block(long position, int storedLength, int length) {}

  // A channel would be closed for all readers when one of them is interrupted.
  private @Nullable RandomAccessFile file;
  private long end;

  public SpoolEntry newEntry() {
    return new SpoolEntry();
  }

  /** The failure of a temporary file, which is never the fault of the data. */
  private static DocbergException failure(IOException cause) {
    return DocbergException.other(
        "Cannot keep a temporary file in %s: %s. Make room there, or name another folder with -Djava.io.tmpdir in DOCBERG_JAVA_OPTIONS."
            .formatted(System.getProperty("java.io.tmpdir"), DocbergException.rootCause(cause)),
        cause);
  }

  private synchronized Block write(byte[] stored, int length) {
    try {
      if (file == null) {
        Path path = Files.createTempFile("docberg-spool", null);
        file = new RandomAccessFile(path.toFile(), "rw");
        Files.delete(path);
      }
      file.seek(end);
      file.write(stored);
      end += stored.length;
      return new Block(end - stored.length, stored.length, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private synchronized byte[] read(Block block) {
    try {
      byte[] stored = new byte[block.storedLength()];
      RandomAccessFile open = Objects.requireNonNull(file);
      open.seek(block.position());
      open.readFully(stored);
      return stored;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public synchronized void close() {
    IOUtils.closeQuietly(file);
  }

  /** One stream in the spool. */
  public final class SpoolEntry {
    private final List<Block> blocks = new ArrayList<>();

    private SpoolEntry() {}

    /** Adds all that is left of a stream. */
    public SpoolEntry append(InputStream content) throws IOException {
      for (byte[] bytes = content.readNBytes(BLOCK_SIZE);
          bytes.length > 0;
          bytes = content.readNBytes(BLOCK_SIZE)) {
        blocks.add(write(Zstd.compress(bytes, 1), bytes.length));
        Tasks.stopIfCancelled();
      }
      return this;
    }

    /** What has been added so far. Any thread may read it, any number of times. */
    public InputStream open() {
      return new SequenceInputStream(
          Iterators.asEnumeration(
              List.copyOf(blocks).stream()
                  .map(
                      block ->
                          new ByteArrayInputStream(Zstd.decompress(read(block), block.length())))
                  .iterator()));
    }
  }
}
