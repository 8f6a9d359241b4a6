package io.docberg.json;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The value that a {@link Normalizer} read last. Its next read overwrites it. */
public final class Document {
  static final int UNKNOWN = -2;

  final Bytes text = new Bytes();
  byte[] source = new byte[0];
  int sourceFrom;
  int sourceTo;
  // Where the values of the top-level "_id" and "id" start: an index, ABSENT or UNKNOWN.
  int underscoreIdAt;
  int idAt;

  // Where the keys of the top-level object start, which is known if the fast pass took it.
  int[] keyStarts = new int[32];
  int keys;

  final Map<Integer, LongArray> longArrays = new HashMap<>();

  /** False only if it is certain that there is none. */
  boolean mayHaveHalfSurrogate;

  Document() {}

  void noteKey(int start) {
    if (keys == keyStarts.length) {
      keyStarts = Arrays.copyOf(keyStarts, 2 * keys);
    }
    keyStarts[keys++] = start;
  }

  /** Holds the compact, normalized JSON, from index 0 to {@link #length}. */
  public byte[] bytes() {
    return text.array();
  }

  public int length() {
    return text.length();
  }

  /** Those that the fast pass got through, by where they start in the array that it read. */
  public Map<Integer, LongArray> longArrays() {
    return longArrays;
  }

  /** A copy of the record as its source has it. */
  public byte[] raw() {
    return Arrays.copyOfRange(source, sourceFrom, sourceTo);
  }

  /** Whether the fast pass took it, which means that no key or number is over 1,000 bytes long. */
  public boolean isOrdinary() {
    return idAt != UNKNOWN;
  }

  /**
   * Whether a string has half of a surrogate pair, which is all that stays escaped above U+D000.
   */
  public boolean hasHalfSurrogate() {
    byte[] json = text.array();
    int at = mayHaveHalfSurrogate ? 0 : text.length();
    while (at < text.length()) {
      if (json[at] == '\\' && json[at + 1] == 'u' && json[at + 2] != '0') {
        return true;
      }
      at += json[at] == '\\' ? 2 : 1;
    }
    return false;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
