package io.docberg.source.range;

import io.docberg.source.BulkInputStream;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.codec.Layer;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A file's bytes as they are stored. It remembers whether storage failed, because a decompressor
 * reports that and damaged data alike as an IOException.
 */
final class StoredBytes extends BulkInputStream {
  private final Storage storage;
  private final SourceFile file;
  private final InputStream stream;
  private final AtomicLong position;
  private long limit = Long.MAX_VALUE;
  private volatile @Nullable IOException storageFailure;

  private StoredBytes(Storage storage, SourceFile file, InputStream stream, long position) {
    this.storage = storage;
    this.file = file;
    this.stream = stream;
    this.position = new AtomicLong(position);
  }

  static StoredBytes open(Storage storage, SourceFile file, long position) throws IOException {
    return new StoredBytes(storage, file, file.open(storage, position), position);
  }

  /** The file from its start, all of which can still be read afterwards. */
  static StoredBytes peek(Storage storage, SourceFile file) throws IOException {
    return new StoredBytes(storage, file, file.peek(storage), 0);
  }

  /** The position in the file of the next byte; any thread may ask. */
  long position() {
    return position.get();
  }

  /** Makes the stream end at a position of the file, until it is given a later one. */
  void stopAt(long end) {
    limit = end;
  }

  @Override
  protected int readSome(byte[] into, int offset, int length) throws IOException {
    long allowed = Math.min(length, limit - position.get());
    if (allowed <= 0) {
      return -1;
    }
    try {
      int count = stream.read(into, offset, (int) allowed);
      position.addAndGet(Math.max(count, 0));
      return count;
    } catch (IOException failure) {
      storageFailure = failure;
      throw failure;
    }
  }

  /**
   * Finds the cause of a failure to read or decompress. Throws if the file has changed or is
   * damaged, and returns the exception to throw if storage is at fault.
   */
  IOException explain(IOException failure) {
    IOException ofStorage = storageFailure;
    try {
      file.requireUnchanged(storage);
    } catch (IOException alsoFailed) {
      return ofStorage == null ? alsoFailed : ofStorage;
    }
    if (ofStorage != null) {
      return ofStorage;
    }
    if (failure instanceof Layer.LayerFailure broken) {
      throw broken.asDamagedFile();
    }
    return failure;
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  /** Throws what storage threw, if it has failed. */
  void rethrowStorageFailure() throws IOException {
    IOException failure = storageFailure;
    if (failure != null) {
      throw failure;
    }
  }
}
