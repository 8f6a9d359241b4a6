package io.docberg.json.frame;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.Bytes;
import io.docberg.json.Window;

/** Gathers the bytes of a bad record as they are passed, up to the document size limit. */
final class RawRecord {
  /** How much of one record is worth reading through in search of the next. */
  private static final long LONGEST_SCAN = 256 << 20;

  private final Bytes kept = new Bytes();
  private final int limit;
  private final long longestScan;
  private final String file;
  private long length;

  private RawRecord(String file, int limit, long longestScan) {
    this.file = file;
    this.limit = limit;
    this.longestScan = longestScan;
  }

  /** For a record that should fit the limit. One far past it fails the whole file, quickly. */
  static RawRecord bounded(String file, int limit) {
    return new RawRecord(file, limit, Math.max(LONGEST_SCAN, 2L * limit));
  }

  /** For a value of any size. */
  static RawRecord unbounded(int limit) {
    return new RawRecord("", limit, Long.MAX_VALUE);
  }

  static Message tooLarge(int limit) {
    return Message.of(
        "larger than the document size limit of %,d bytes; cut it into chunks with `docberg split`,"
            + " load the array inside it with %s, or raise %s",
        limit, option("records-at"), option("max-document-size"));
  }

  /** Passes bytes of the window as part of the record. */
  void take(Window window, int count) {
    keep(window, count);
    window.skip(count);
  }

  /** Counts bytes of the window as part of the record, without passing them. */
  void keep(Window window, int count) {
    int room = Math.min(count, limit - kept.length());
    kept.append(window.bytes(), window.position(), window.position() + room);
    length += count;
    if (length > longestScan) {
      throw DocbergException.data("Cannot read %s: a record is %s.", file, tooLarge(limit))
          .withDamagedFile(file);
    }
  }

  boolean isCut() {
    return length > limit;
  }

  /** The last byte kept that is not white space, or {@link Window#END}. */
  int lastToken() {
    int index = kept.length() - 1;
    while (index >= 0 && Window.isWhiteSpace(kept.array()[index])) {
      index--;
    }
    return index < 0 ? Window.END : kept.array()[index];
  }

  byte[] toArray() {
    return kept.toArray();
  }
}
