package io.docberg.json.normalize;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.Bytes;
import io.docberg.json.Window;

/** Gathers the bytes of a bad record as they are passed, up to the document size limit. */
public final class RawRecord {
  /** How much of one record is worth reading through in search of the next. */
  private static final long PATIENCE = 256 << 20;

  private final Bytes kept = new Bytes();
  private final int limit;
  private final long patience;
  private final String file;
  private long length;

  private RawRecord(String file, int limit, long patience) {
    this.file = file;
    this.limit = limit;
    this.patience = patience;
  }

  /** For a record that should fit the limit. One far past it fails the whole file, quickly. */
  public static RawRecord bounded(String file, int limit) {
    return new RawRecord(file, limit, Math.max(PATIENCE, 2L * limit));
  }

  /** For a value of any size. */
  public static RawRecord unbounded(int limit) {
    return new RawRecord("", limit, Long.MAX_VALUE);
  }

  public static Message tooLarge(int limit) {
    return Message.of(
        "larger than the document size limit of %,d bytes; cut it into chunks with `docberg split`,"
            + " load the array inside it with %s, or raise %s",
        limit, option("records-at"), option("max-document-size"));
  }

  /** Passes bytes of the window as part of the record. */
  public void take(Window window, int count) {
    keep(window, count);
    window.skip(count);
  }

  /** Counts bytes of the window as part of the record, without passing them. */
  public void keep(Window window, int count) {
    int room = Math.min(count, limit - kept.length());
    kept.append(window.bytes(), window.position(), window.position() + room);
    length += count;
    if (length > patience) {
      throw DocbergException.data("Cannot read %s: a record is %s.", file, tooLarge(limit))
          .withDamagedFile(file);
    }
  }

  public boolean isCut() {
    return length > limit;
  }

  /** The last byte kept that is not white space, or {@link Window#END}. */
  public int lastToken() {
    int index = kept.length() - 1;
    while (index >= 0 && Window.isWhiteSpace(kept.array()[index])) {
      index--;
    }
    return index < 0 ? Window.END : kept.array()[index];
  }

  public byte[] toArray() {
    return kept.toArray();
  }
}
