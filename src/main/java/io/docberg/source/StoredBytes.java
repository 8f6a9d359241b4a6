package io.docberg.source;

import io.docberg.error.DocbergException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file's bytes as they are stored. It remembers whether storage failed, because a decompressor
 * reports that and damaged data alike as an IOException.
 */
final class StoredBytes extends BulkInputStream {
  private final Storage storage;
  private final SourceFile file;
  private final PushbackInputStream stream;
  private final AtomicLong position;
  private long limit = Long.MAX_VALUE;
  private volatile @Nullable IOException storageFailure;

  private StoredBytes(Storage storage, SourceFile file, InputStream stream, long position) {
    this.storage = storage;
    this.file = file;
    this.stream = new PushbackInputStream(stream, Codec.HEAD_LENGTH);
    this.position = new AtomicLong(position);
  }

  static StoredBytes open(Storage storage, SourceFile file, long position) throws IOException {
    InputStream stream =
        file.isStandardInput()
            ? CloseShieldInputStream.wrap(System.in)
            : FileTree.of(storage, file.uri()).open(file, position);
    return new StoredBytes(storage, file, stream, position);
  }

  /** The position in the file of the next byte; any thread may ask. */
  long position() {
    return position.get();
  }

  /** Makes the stream end at a position of the file, until it is given a later one. */
  void stopAt(long end) {
    limit = end;
  }

  /** The codec that the next bytes show; they stay unread. */
  Codec detectCodec(FileFormat format) throws IOException {
    return Codec.detect(stream, format);
  }

  @Override
  int readSome(byte[] into, int offset, int length) throws IOException {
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
  IOException explain(Codec codec, IOException failure) {
    IOException ofStorage = storageFailure;
    try {
      file.requireUnchanged(storage);
    } catch (IOException alsoFailed) {
      return ofStorage == null ? alsoFailed : ofStorage;
    }
    if (ofStorage != null) {
      return ofStorage;
    }
    String reason = DocbergException.rootCause(failure);
    boolean cut =
        failure instanceof EOFException
            || reason.startsWith("Truncated")
            || reason.startsWith("Unexpected end");
    throw file.damaged(
        "the %s stream %s"
            .formatted(codec.label(), cut ? "ends early" : "is corrupt (" + reason + ")"));
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
