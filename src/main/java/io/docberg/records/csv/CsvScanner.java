package io.docberg.records.csv;

import com.google.common.base.Utf8;
import io.docberg.source.archive.Spool;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 text into RFC 4180 records, and is a view of the current one: what it hands out holds
 * until the next record is read.
 */
public final class CsvScanner {
  static final int MAX_FIELDS = 10_000;
  private static final int BUFFER_BYTES = 1 << 16;

  private InputStream input;
  private final byte delimiter;
  private final int maxRecordBytes;
  private boolean spaceAfterDelimiter;

  private byte[] buffer = new byte[BUFFER_BYTES];
  private long bufferOffset;
  private int limit;
  private boolean ended;

  private int start;
  private int end;
  private int next;
  private int count;
  private int[] froms = new int[16];
  private int[] tos = new int[16];
  private Quoting[] quotings = new Quoting[16];
  private byte[] unescaped = new byte[0];
  private int unescapedLength;
  private @Nullable String fault;

  private enum Quoting {
    NONE,
    QUOTED,
    /** Quoted, and holding doubled quotes, so that the value lies in {@code unescaped}. */
    ESCAPED
  }

  /** The record is longer than the limit, and where it ends cannot be told. */
  static final class RecordTooLong extends IOException {
    private static final long serialVersionUID = 1L;
  }

  CsvScanner(InputStream input, byte delimiter, int maxRecordBytes) {
    this.input = input;
    this.delimiter = delimiter;
    this.maxRecordBytes = maxRecordBytes;
  }

  /** From now on, one space after a delimiter belongs to the delimiter. */
  void skipSpaceAfterDelimiter() {
    spaceAfterDelimiter = true;
  }

  /** A scanner of other text that is laid out as this one's. */
  CsvScanner alike(InputStream text) {
    CsvScanner other = new CsvScanner(text, delimiter, maxRecordBytes);
    other.spaceAfterDelimiter = spaceAfterDelimiter;
    return other;
  }

  /** The text from the current record on. What is not fetched yet goes to the spool, for both. */
  InputStream fork(Spool spool) throws IOException {
    Spool.SpoolEntry rest = spool.newEntry().append(input);
    input = rest.open();
    return new SequenceInputStream(
        new ByteArrayInputStream(buffer, start, limit - start), rest.open());
  }

  byte delimiter() {
    return delimiter;
  }

  /** Where the next record starts in the text. */
  long nextOffset() {
    return bufferOffset + next;
  }

  /** Moves to the next record, blank ones included; false at the end of the text. */
  boolean next() throws IOException {
    start = next;
    while (start == limit || !scanRecord()) {
      if (ended) {
        return false;
      }
      refill();
    }
    if (end - start > maxRecordBytes) {
      throw new RecordTooLong();
    }
    return true;
  }

  /** Fills the whole buffer, since a record that does not end in it is scanned again. */
  private void refill() throws IOException {
    int kept = limit - start;
    if (kept - 1 > maxRecordBytes) {
      throw new RecordTooLong();
    }
    byte[] roomy =
        kept == buffer.length ? new byte[(int) Math.min(2L * kept, maxRecordBytes + 2L)] : buffer;
    System.arraycopy(buffer, start, roomy, 0, kept);
    buffer = roomy;
    bufferOffset += start;
    start = 0;
    next = 0;
    limit = kept + input.readNBytes(buffer, kept, buffer.length - kept);
    ended = limit < buffer.length;
  }

  /** Whether the buffer holds the whole record at {@code start}. */
  private boolean scanRecord() {
    count = 0;
    unescapedLength = 0;
    fault = null;
    int position = start;
    while (true) {
      int field = position;
      position = position < limit && buffer[position] == '"' ? scanQuoted(field) : scanBare(field);
      if (position == limit && !ended) {
        return false;
      }
      if (count > MAX_FIELDS) {
        fault = "the record has more than 10,000 fields";
      }
      if (fault != null) {
        // A stray quote must cost one line, and not all up to the next quote.
        return endAt(lineEnd(field));
      }
      if (position == limit || buffer[position] != delimiter) {
        return endAt(position);
      }
      position++;
      if (spaceAfterDelimiter && position < limit && buffer[position] == ' ') {
        position++;
      }
    }
  }

  private int scanBare(int from) {
    int position = from;
    while (position < limit && !endsField(buffer[position])) {
      position++;
    }
    addField(from, position, Quoting.NONE);
    return position;
  }

  private int scanQuoted(int opening) {
    boolean doubled = false;
    int closing = nextQuote(opening + 1);
    while (closing + 1 < limit && buffer[closing + 1] == '"') {
      doubled = true;
      closing = nextQuote(closing + 2);
    }
    if (closing == limit) {
      fault = "field " + (count + 1) + " opens a quote that is never closed";
      return limit;
    }
    int after = closing + 1;
    while (after < limit && buffer[after] == ' ' && delimiter != ' ') {
      after++;
    }
    if (after < limit && !endsField(buffer[after])) {
      fault = "field " + (count + 1) + " has a stray quote; inside quotes, write one as \"\"";
    } else if (doubled) {
      addUnescaped(opening + 1, closing);
    } else {
      addField(opening + 1, closing, Quoting.QUOTED);
    }
    return after;
  }

  private int nextQuote(int from) {
    int position = from;
    while (position < limit && buffer[position] != '"') {
      position++;
    }
    return position;
  }

  private boolean endsField(byte b) {
    return b == delimiter || b == '\n' || b == '\r';
  }

  private int lineEnd(int from) {
    int position = from;
    while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
      position++;
    }
    return position;
  }

  private boolean endAt(int position) {
    boolean carriageReturn = position < limit && buffer[position] == '\r';
    if (!ended && position + (carriageReturn ? 1 : 0) >= limit) {
      return false;
    }
    boolean pair = carriageReturn && position + 1 < limit && buffer[position + 1] == '\n';
    end = position;
    next = Math.min(limit, position + (pair ? 2 : 1));
    return true;
  }

  private void addUnescaped(int from, int to) {
    int needed = unescapedLength + to - from;
    if (needed > unescaped.length) {
      unescaped = Arrays.copyOf(unescaped, Math.max(needed, 2 * unescapedLength));
    }
    int first = unescapedLength;
    int position = from;
    while (position < to) {
      unescaped[unescapedLength++] = buffer[position];
      position += buffer[position] == '"' ? 2 : 1;
    }
    addField(first, unescapedLength, Quoting.ESCAPED);
  }

  private void addField(int from, int to, Quoting quoting) {
    if (count == froms.length) {
      froms = Arrays.copyOf(froms, 2 * count);
      tos = Arrays.copyOf(tos, 2 * count);
      quotings = Arrays.copyOf(quotings, 2 * count);
    }
    froms[count] = from;
    tos[count] = to;
    quotings[count++] = quoting;
  }

  /** Why the record is not well-formed, if it is not. Its fields then mean nothing. */
  Optional<String> fault() {
    return Optional.ofNullable(fault);
  }

  boolean isUtf8() {
    int highBits = 0;
    for (int position = start; position < end; position++) {
      highBits |= buffer[position];
    }
    return highBits >= 0 || Utf8.isWellFormed(buffer, start, end - start);
  }

  int fieldCount() {
    return count;
  }

  /** The number of fields up to the last that holds more than blanks. */
  int filledCount() {
    for (int field = count - 1; field >= 0; field--) {
      byte[] bytes = bytes(field);
      for (int position = froms[field]; position < tos[field]; position++) {
        if (bytes[position] != ' ' && bytes[position] != '\t') {
          return field + 1;
        }
      }
    }
    return 0;
  }

  public boolean isQuoted(int field) {
    return quotings[field] != Quoting.NONE;
  }

  /** Whether every field is quoted, so that quotes tell nothing about any one of them. */
  public boolean isAllQuoted() {
    for (int field = 0; field < count; field++) {
      if (!isQuoted(field)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the field is empty and unquoted, as opposed to {@code ""}, the empty text. */
  public boolean isNull(int field) {
    return froms[field] == tos[field] && !isQuoted(field);
  }

  /** The array that holds the field's value between {@link #from} and {@link #to}. */
  public byte[] bytes(int field) {
    return quotings[field] == Quoting.ESCAPED ? unescaped : buffer;
  }

  public int from(int field) {
    return froms[field];
  }

  public int to(int field) {
    return tos[field];
  }

  public String text(int field) {
    return new String(bytes(field), from(field), to(field) - from(field), StandardCharsets.UTF_8);
  }

  /** The record as it was written, without its line break. */
  byte[] raw() {
    return Arrays.copyOfRange(buffer, start, end);
  }

  /** Where the record starts in the text. */
  long offset() {
    return bufferOffset + start;
  }
}
