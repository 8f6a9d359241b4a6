package io.docberg.json.normalize;

import io.docberg.json.InvalidRecord;
import io.docberg.json.TokenScan;
import io.docberg.json.Window;
import java.io.IOException;

/**
 * Turns one JSON value into its normal form: compact, with plain values for wrappers and the last
 * value of a repeated key. The fast pass tries first, and the reference takes what it declines. Not
 * for two threads.
 */
public final class Normalizer {
  public static final int MAX_DEPTH = 1000;

  /** What {@link #read} gives for a value over its limit. */
  public static final int TOO_LARGE = -1;

  private static final int LOOKAHEAD = 16 << 10;

  private final Wrappers wrappers;
  private final Document document = new Document();
  private final FastNormalizer fast;
  private final Window copy = new Window(new byte[0]);

  public Normalizer(Wrappers wrappers) {
    this.wrappers = wrappers;
    this.fast = new FastNormalizer(document, wrappers == Wrappers.MONGO);
  }

  /** The value that was read last. */
  public Document document() {
    return document;
  }

  /**
   * Reads the value that starts at the window's position, without passing it.
   *
   * @param limit the most bytes that the value may take in the window
   * @param depth the number of objects and arrays around the value
   * @return the bytes that it takes, or {@link #TOO_LARGE}
   */
  public int read(Window window, int limit, int depth) throws IOException, InvalidRecord {
    document.mayHaveHalfSurrogate = false;
    boolean more = window.fetch(LOOKAHEAD);
    while (wrappers != Wrappers.DYNAMODB) {
      int length = fast.scan(window, depth);
      if (length != TokenScan.NO) {
        if (!ValueBounds.isWholeToken(window, length)) {
          break;
        }
        return length > limit ? TOO_LARGE : noteSource(window, length);
      }
      if (!more || !fast.ranOut()) {
        break;
      }
      if (window.available() > limit + LOOKAHEAD) {
        return TOO_LARGE;
      }
      more = window.fetch((int) Math.min(window.available() * 4L, limit + LOOKAHEAD + 1L));
    }
    int length = ValueBounds.measure(window, limit, MAX_DEPTH - depth);
    if (length != TOO_LARGE) {
      byReference(window.bytes(), window.position(), window.position() + length, depth);
    }
    return length;
  }

  /** Reads a value that takes a whole array, but for white space. */
  public Document read(byte[] json) throws InvalidRecord {
    document.mayHaveHalfSurrogate = false;
    copy.replaceBy(json);
    int length = wrappers == Wrappers.DYNAMODB ? TokenScan.NO : fast.scan(copy, 0);
    if (length == copy.available()) {
      noteSource(copy, length);
    } else {
      byReference(json, 0, json.length, 0);
    }
    return document;
  }

  /** Passes the value that was just read, which fetching may since have moved in the window. */
  public void pass(Window window, int length) {
    noteSource(window, length);
    window.skip(length);
  }

  private int noteSource(Window window, int length) {
    document.source = window.bytes();
    document.sourceFrom = window.position();
    document.sourceTo = window.position() + length;
    return length;
  }

  private void byReference(byte[] source, int from, int to, int depth) throws InvalidRecord {
    document.text.clear();
    document.mayHaveHalfSurrogate = true;
    document.source = source;
    document.sourceFrom = from;
    document.sourceTo = to;
    document.underscoreIdAt = Document.UNKNOWN;
    document.idAt = Document.UNKNOWN;
    ReferenceNormalizer.normalize(source, from, to, depth, wrappers, document.text);
  }
}
