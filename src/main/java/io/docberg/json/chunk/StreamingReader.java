package io.docberg.json.chunk;

import io.docberg.json.InvalidRecord;
import io.docberg.json.Window;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Reads one value of any size. The {@link Normalizer} takes each small value whole; only the large
 * ones are walked here, member by member.
 */
final class StreamingReader {
  private static final int LONGEST_GAP = 4096;
  private static final int HINTS = 1024;

  /** An object or array that is being walked, and the offset at which it starts. */
  private record Walked(char closer, long start, int hint) {}

  private final Deque<Walked> walked = new ArrayDeque<>();
  private final Window window;
  private final Normalizer normalizer;
  private final LookaheadBuffer lookahead;
  private final int small;

  /** The limit for what cannot be walked: keys, numbers and wrappers. */
  private final int largestWhole;

  /**
   * Whether the last value with a given depth and key was large. Trying the normalizer on a large
   * value is work thrown away, and siblings tend to be alike.
   */
  private final boolean[] wasLarge = new boolean[HINTS];

  /** Makes a reader that walks values of over {@code small} bytes. */
  StreamingReader(Window window, ReadSettings settings, LookaheadBuffer lookahead, int small) {
    this.window = window;
    this.normalizer = new Normalizer(settings.wrappers());
    this.lookahead = lookahead;
    this.small = small;
    this.largestWhole =
        Math.max(settings.maxDocumentSize(), ReadSettings.DEFAULTS.maxDocumentSize());
  }

  /** A loop and not a recursion, since a thousand levels can overflow a thread's stack. */
  void read() throws IOException, InvalidRecord {
    Arrays.fill(wasLarge, true);
    boolean opened = startValue(0);
    while (!walked.isEmpty()) {
      Walked innermost = walked.getLast();
      if (opened ? !passes(innermost.closer) : passes(',')) {
        opened = startValue(innermost.closer == '}' ? key() : 0);
        continue;
      }
      if (!opened) {
        expect(innermost.closer, "a comma or " + innermost.closer);
      }
      opened = false;
      lookahead.close();
      wasLarge[innermost.hint] = window.offset() - walked.removeLast().start > small;
    }
  }

  /** Reads a whole value, or opens an object or array that is to be walked and returns true. */
  private boolean startValue(long keyHash) throws IOException, InvalidRecord {
    int first = window.skipWhiteSpace();
    if (first != '{' && first != '[') {
      scalar(first);
      return false;
    }
    int hint = (int) ((keyHash >>> 40) + walked.size()) % HINTS;
    if (mayBeWrapper() ? readWhole(largestWhole) : !wasLarge[hint] && readWhole(small)) {
      return false;
    }
    if (walked.size() >= Normalizer.MAX_DEPTH) {
      throw InvalidRecord.tooDeep();
    }
    walked.addLast(new Walked(ChunkPacker.closer(first), window.offset(), hint));
    window.skip(1);
    lookahead.open((byte) first);
    return true;
  }

  private void scalar(int first) throws IOException, InvalidRecord {
    if (first == Window.END) {
      throw unexpected(first, "a value");
    }
    if (readWhole(first == '"' ? small : largestWhole)) {
      return;
    }
    if (first != '"') {
      throw new InvalidRecord("a number is too long to keep in one piece");
    }
    window.skip(1);
    lookahead.open((byte) first);
    characters();
    lookahead.close();
  }

  private boolean readWhole(int limit) throws IOException, InvalidRecord {
    int length = normalizer.read(window, limit, walked.size());
    if (length == Normalizer.TOO_LARGE) {
      return false;
    }
    window.skip(length);
    lookahead.value(normalizer.document());
    return true;
  }

  private long key() throws IOException, InvalidRecord {
    int gap = gap();
    if (window.peek(gap) != '"') {
      throw unexpected(window.peek(gap), "a key");
    }
    window.skip(gap);
    int length = normalizer.read(window, largestWhole, 0);
    if (length == Normalizer.TOO_LARGE) {
      throw new InvalidRecord("a key is too long to keep in one piece");
    }
    window.skip(length);
    long hash = lookahead.key(normalizer.document());
    expect(':', "a colon");
    return hash;
  }

  /** Normalizes a string slice by slice, each made a string of its own, and passes its end. */
  private void characters() throws IOException, InvalidRecord {
    int slice = Math.max(small, Characters.LONGEST);
    while (window.peek(0) != '"') {
      if (window.peek(0) == Window.END) {
        throw unexpected(Window.END, "a quote");
      }
      window.fetch(slice + Characters.LONGEST);
      int from = window.position();
      int most = Math.min(from + slice, window.limit());
      int length = Characters.lastBoundary(window.bytes(), from, most, window.limit()) - from;
      byte[] quoted = new byte[length + 2];
      System.arraycopy(window.bytes(), from, quoted, 1, length);
      quoted[0] = '"';
      quoted[length + 1] = '"';
      Document piece = normalizer.read(quoted);
      window.skip(length);
      lookahead.text(piece);
    }
    window.skip(1);
  }

  /** A wrapper is unwrapped only as a whole. Its first key starts with a dollar, maybe escaped. */
  private boolean mayBeWrapper() throws IOException {
    if (window.peek(0) != '{') {
      return false;
    }
    int ahead = window.whiteSpaceEnd(1, LONGEST_GAP);
    return window.peek(ahead + 1) == '$' || window.peek(ahead + 1) == '\\';
  }

  private void expect(char token, String expected) throws IOException, InvalidRecord {
    if (!passes(token)) {
      throw unexpected(window.peek(gap()), expected);
    }
  }

  /**
   * Passes a token if it comes next. If not, the white space before it stays too, so that a record
   * torn at the end of its line does not take the next line with it.
   */
  private boolean passes(char token) throws IOException {
    int gap = gap();
    if (window.peek(gap) != token) {
      return false;
    }
    window.skip(gap + 1);
    return true;
  }

  private int gap() throws IOException {
    int gap = 0;
    while (Window.isWhiteSpace(window.peek(gap))) {
      if (++gap == LONGEST_GAP) {
        window.skip(gap);
        gap = 0;
      }
    }
    return gap;
  }

  private static InvalidRecord unexpected(int found, String expected) {
    return new InvalidRecord(
        "invalid JSON: "
            + (found == Window.END ? "the record ends early" : "expected " + expected));
  }
}
