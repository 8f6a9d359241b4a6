package io.docberg.json.normalize;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.Bytes;
import io.docberg.json.JsonText;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The value that a {@link Normalizer} read last. Its next read overwrites it. */
public final class Document {
  static final int UNKNOWN = -2;
  private static final byte[] UNDERSCORE_ID = JsonText.quote("_id");
  private static final byte[] ID = JsonText.quote("id");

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

  // Where the values start that were in wrappers, which is known if the fast pass took it.
  private int[] wrapped = new int[32];
  int wrappers;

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

  void noteWrapper(int start) {
    if (wrappers == wrapped.length) {
      wrapped = Arrays.copyOf(wrapped, 2 * wrappers);
    }
    wrapped[wrappers++] = start;
  }

  /** Whether the value that starts here was in a wrapper. Only an ordinary document knows. */
  public boolean wasWrapped(int start) {
    int index = 0;
    while (index < wrappers && wrapped[index] < start) {
      index++;
    }
    return index < wrappers && wrapped[index] == start;
  }

  /** Where the value of a top-level key, given in quotes, starts; or {@link JsonText#ABSENT}. */
  public int member(byte[] key) {
    byte[] json = text.array();
    if (knownKeys() == 0) {
      return JsonText.member(json, 0, text.length(), key);
    }
    for (int index = 0; index < keys; index++) {
      int at = keyStarts[index];
      if (json[at + 1] == key[1]
          && at + key.length < text.length()
          && Arrays.equals(json, at, at + key.length, key, 0, key.length)) {
        return at + key.length + 1;
      }
    }
    return JsonText.ABSENT;
  }

  /** How many top-level keys have a known start. It is 0 unless the document is ordinary. */
  public int knownKeys() {
    return isOrdinary() ? keys : 0;
  }

  public int keyStart(int key) {
    return keyStarts[key];
  }

  /** Where the value of the top-level {@code _id} starts, or {@link JsonText#ABSENT}. */
  public int underscoreIdStart() {
    return isOrdinary() ? underscoreIdAt : member(UNDERSCORE_ID);
  }

  /** The same for {@code id}. */
  public int idStart() {
    return isOrdinary() ? idAt : member(ID);
  }

  /** The JSON of the value that starts here. */
  public String jsonAt(int start) {
    return new String(
        text.array(), start, JsonText.valueEnd(text.array(), start, text.length()) - start, UTF_8);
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
