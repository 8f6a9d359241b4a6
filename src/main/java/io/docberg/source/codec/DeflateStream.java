package io.docberg.source.codec;

import io.docberg.source.BulkInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.ZipException;
import org.apache.commons.io.IOUtils;

/**
 * Inflates zlib streams that follow one another, or bare deflate data. The JDK's stream stops after
 * the first and says nothing of the rest.
 */
final class DeflateStream extends BulkInputStream {
  private final InputStream stored;
  private final Inflater inflater;
  private final byte[] buffer;
  private int filled;

  DeflateStream(InputStream stored, int bufferSize) throws IOException {
    this.stored = stored;
    this.buffer = new byte[bufferSize];
    filled = IOUtils.read(stored, buffer, 0, 2);
    int header = ByteBuffer.wrap(buffer).getChar();
    boolean zlib = (header & 0x8F00) == 0x0800 && header % 31 == 0;
    this.inflater = new Inflater(!zlib);
    inflater.setInput(buffer, 0, filled);
  }

  @Override
  protected int readSome(byte[] target, int offset, int length) throws IOException {
    while (true) {
      if (inflater.finished()) {
        int left = inflater.getRemaining();
        if (left == 0 && !fill()) {
          return -1;
        }
        inflater.reset();
        inflater.setInput(buffer, left == 0 ? 0 : filled - left, left == 0 ? filled : left);
      }
      try {
        int count = inflater.inflate(target, offset, length);
        if (count > 0) {
          return count;
        }
      } catch (DataFormatException corrupt) {
        throw new ZipException(corrupt.getMessage());
      }
      if (inflater.needsDictionary()) {
        throw new ZipException("it needs a dictionary");
      } else if (!inflater.finished() && inflater.needsInput()) {
        if (!fill()) {
          throw new EOFException();
        }
        inflater.setInput(buffer, 0, filled);
      }
    }
  }

  private boolean fill() throws IOException {
    filled = Math.max(0, stored.read(buffer));
    return filled > 0;
  }

  @Override
  public void close() {
    inflater.end();
  }
}
