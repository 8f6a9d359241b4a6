package io.docberg.source;

import java.io.IOException;
import java.io.InputStream;

/** A stream that implements only the reading of many bytes. */
public abstract class BulkInputStream extends InputStream {
  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public final int read(byte[] into, int offset, int length) throws IOException {
    return length == 0 ? 0 : readSome(into, offset, length);
  }

  /** Reads at least one byte and at most {@code length}, or returns -1 at the end. */
  protected abstract int readSome(byte[] into, int offset, int length) throws IOException;
}
