package io.docberg.source.archive;

import io.docberg.source.BulkInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Passes on a zip archive and keeps its last bytes. A streaming reader takes an archive that is cut
 * between two entries for a complete one; only the record that must end an archive tells them
 * apart.
 */
final class ZipEndCheck extends BulkInputStream {
  private static final int SIGNATURE = 0x06054B50;
  private static final int RECORD_LENGTH = 22;
  private static final int LONGEST_COMMENT = 0xFFFF;

  private final InputStream archive;
  private final byte[] last = new byte[RECORD_LENGTH + LONGEST_COMMENT];

  ZipEndCheck(InputStream archive) {
    this.archive = archive;
  }

  @Override
  protected int readSome(byte[] into, int offset, int length) throws IOException {
    int count = archive.read(into, offset, length);
    int kept = Math.max(0, Math.min(count, last.length));
    if (kept > 0) {
      System.arraycopy(last, kept, last, 0, last.length - kept);
      System.arraycopy(into, offset + count - kept, last, last.length - kept, kept);
    }
    return count;
  }

  /** Reads what is left, which must finish with the end record and its comment. */
  void requireComplete() throws IOException {
    transferTo(OutputStream.nullOutputStream());
    ByteBuffer fields = ByteBuffer.wrap(last).order(ByteOrder.LITTLE_ENDIAN);
    for (int comment = 0; comment <= LONGEST_COMMENT; comment++) {
      int start = LONGEST_COMMENT - comment;
      if (fields.getInt(start) == SIGNATURE
          && fields.getChar(start + RECORD_LENGTH - 2) <= comment) {
        return;
      }
    }
    throw new EOFException("the zip archive has no end record");
  }
}
