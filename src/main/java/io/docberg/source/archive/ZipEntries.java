package io.docberg.source.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.source.BulkInputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** The entries of a zip archive, streamed in their stored order. */
final class ZipEntries implements Archive {
  private static final int BUFFER_SIZE = 64 << 10;

  private final String name;
  private final ZipEndCheck stored;
  private final ZipArchiveInputStream archive;
  private final CheckedInputStream content;
  private @Nullable ZipArchiveEntry current;

  ZipEntries(InputStream stored, String name) {
    this.name = name;
    this.stored = new ZipEndCheck(stored);
    this.archive =
        new ZipArchiveInputStream(
            new BufferedInputStream(this.stored, BUFFER_SIZE), UTF_8.name(), true, true);
    this.content = new CheckedInputStream(archive, new CRC32());
  }

  @Override
  public Optional<PackedEntry> next() throws IOException {
    for (ZipArchiveEntry entry = advance(); entry != null; entry = advance()) {
      UnsupportedFormats.refuseOfficePart(name, entry.getName());
      if (!archive.canReadEntryData(entry)) {
        throw DocbergException.damagedFile(
            name,
            entry.getGeneralPurposeBit().usesEncryption()
                ? "it is a zip archive with a password"
                : "it is a zip archive whose compression method, number "
                    + entry.getMethod()
                    + ", docberg does not read",
            Message.of("Unpack it, and load the folder."));
      } else if (!entry.isDirectory()) {
        return Optional.of(
            new PackedEntry(entry.getName(), EntryKind.FILE, entry.getSize(), content));
      }
    }
    stored.requireComplete();
    return Optional.empty();
  }

  /** The library checks no CRC, and may learn an entry's only as it moves on to the next. */
  private @Nullable ZipArchiveEntry advance() throws IOException {
    ZipArchiveEntry previous = current;
    if (previous != null) {
      content.transferTo(OutputStream.nullOutputStream());
    }
    current = archive.getNextEntry();
    if (previous != null && previous.getCrc() != content.getChecksum().getValue()) {
      throw new ZipException("the checksum of " + previous.getName() + " does not match");
    }
    content.getChecksum().reset();
    return current;
  }

  @Override
  public void close() throws IOException {
    archive.close();
  }

  /**
   * Passes on a zip archive and keeps its last bytes. A streaming reader takes an archive that is
   * cut between two entries for a complete one; only the record that must end an archive tells them
   * apart.
   */
  private static final class ZipEndCheck extends BulkInputStream {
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
}
