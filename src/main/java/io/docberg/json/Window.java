package io.docberg.json;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * The unread part of a stream, as far as it has been fetched. A zero byte and some slack always
 * follow the last fetched byte, so that scanners can read whole words and need no end check.
 */
public final class Window {
  /** What {@link #peek} gives past the end of the stream. */
  public static final int END = -1;

  private static final int SLACK = 64;
  private static final int FIRST_CAPACITY = 4 << 10;
  // Small enough to stay in a core's cache between decompressing and scanning.
  private static final int STEADY_CAPACITY = 256 << 10;

  private final InputStream input;
  private byte[] bytes;
  private long offsetOfArray;
  private int position;
  private int limit;
  private boolean ended;

  /** A window whose first byte lies at {@code offset} in its file. */
  public Window(InputStream input, long offset) {
    this.input = input;
    this.offsetOfArray = offset;
    this.bytes = new byte[FIRST_CAPACITY + SLACK];
  }

  /** A window on a copy of some bytes. */
  public Window(byte[] whole) {
    this.input = InputStream.nullInputStream();
    this.bytes = new byte[0];
    this.ended = true;
    replaceBy(whole);
  }

  /** Makes such a window one on a copy of other bytes. */
  public void replaceBy(byte[] whole) {
    if (bytes.length < whole.length + SLACK) {
      bytes = new byte[whole.length + SLACK];
    }
    System.arraycopy(whole, 0, bytes, 0, whole.length);
    limit = whole.length;
    bytes[limit] = 0;
  }

  /** The backing array. Fetching may replace it, and may move the position within it. */
  public byte[] bytes() {
    return bytes;
  }

  /** The index of the first unread byte. */
  public int position() {
    return position;
  }

  /** The index after the last fetched byte. */
  public int limit() {
    return limit;
  }

  public int available() {
    return limit - position;
  }

  /** Where the first unread byte lies in the file. */
  public long offset() {
    return offsetOfArray + position;
  }

  /** Passes bytes that have been fetched. */
  public void skip(int count) {
    position += count;
  }

  /** The byte that lies so far ahead, from 0 to 255, or {@link #END}. */
  public int peek(int ahead) throws IOException {
    return ahead < limit - position || fetch(ahead + 1) ? bytes[position + ahead] & 0xff : END;
  }

  /** A copy of fetched bytes, counted from the position. */
  public byte[] copy(int from, int to) {
    return Arrays.copyOfRange(bytes, position + from, position + to);
  }

  /** Passes white space, and gives the next byte as {@link #peek} does. */
  public int skipWhiteSpace() throws IOException {
    int next = peek(0);
    while (isWhiteSpace(next)) {
      position++;
      next = peek(0);
    }
    return next;
  }

  /** How far ahead the white space from {@code ahead} on ends, but at most {@code most}. */
  public int whiteSpaceEnd(int ahead, int most) throws IOException {
    int end = ahead;
    while (isWhiteSpace(peek(end)) && end < most) {
      end++;
    }
    return end;
  }

  /** Fetches until {@code count} bytes are available; false if the stream ends first. */
  public boolean fetch(int count) throws IOException {
    while (available() < count && !ended) {
      if (limit == capacity()) {
        makeRoom(count);
      }
      int read = input.read(bytes, limit, Math.min(capacity() - limit, STEADY_CAPACITY));
      if (read < 0) {
        ended = true;
      } else {
        limit += read;
      }
      bytes[limit] = 0;
    }
    return available() >= count;
  }

  public static boolean isWhiteSpace(int value) {
    return value == ' ' || value == '\n' || value == '\r' || value == '\t';
  }

  private int capacity() {
    return bytes.length - SLACK;
  }

  private void makeRoom(int count) {
    int unread = available();
    if (capacity() < STEADY_CAPACITY || count > capacity() * 3L / 4) {
      long capacity = Math.max(count + count / 3L, capacity() * 2L);
      int length = (int) Math.min(capacity + SLACK, Integer.MAX_VALUE - SLACK - (long) position);
      bytes = Arrays.copyOfRange(bytes, position, position + length);
    } else {
      System.arraycopy(bytes, position, bytes, 0, unread);
    }
    offsetOfArray += position;
    position = 0;
    limit = unread;
  }
}
