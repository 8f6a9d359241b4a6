package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.JsonText;
import io.docberg.json.ShortRuns;
import java.io.Serializable;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * An object's key as it stands in normalized JSON, quotes included. Normalizing leaves one spelling
 * for each key, so keys compare by their bytes and a lookup decodes nothing.
 */
final class Key implements Serializable, Comparable<Key> {
  private static final long serialVersionUID = 1L;
  private static final Pattern WORD = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private final byte[] json;
  private final int from;
  private final int to;

  /** A view of a document's bytes, for a lookup. Keep only its {@link #copy}. */
  Key(byte[] json, int from, int to) {
    this.json = json;
    this.from = from;
    this.to = to;
  }

  /** The key of a {@link #step}. */
  static Key ofStep(String step) {
    byte[] json =
        step.startsWith(".")
            ? JsonText.quote(step.substring(1))
            : step.substring(1, step.length() - 1).getBytes(UTF_8);
    return new Key(json, 0, json.length);
  }

  /** A short key is padded, so that it can be compared as one word. */
  Key copy() {
    return new Key(Arrays.copyOfRange(json, from, Math.max(to, from + Long.BYTES)), 0, to - from);
  }

  /** With its quotes. */
  int length() {
    return to - from;
  }

  /** Whether this key starts at an offset of a document. */
  boolean isAt(byte[] document, int at) {
    return at + length() <= document.length && ShortRuns.equal(json, from, document, at, length());
  }

  String text() {
    return new String(JsonText.utf8(json, from, to), UTF_8);
  }

  /** Whether the key needs no quoting in a path. */
  boolean isWord() {
    return WORD.matcher(text()).matches();
  }

  /** The key's step in a JSON path: {@code .city} or {@code ["post code"]}. */
  String step() {
    return isWord() ? "." + text() : "[" + this + "]";
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compareUnsigned(json, from + 1, to - 1, other.json, other.from + 1, other.to - 1);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Key key && Arrays.equals(json, from, to, key.json, key.from, key.to);
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (int at = from + 1; at < to - 1; at++) {
      hash = 31 * hash + json[at];
    }
    return hash;
  }

  @Override
  public String toString() {
    return new String(json, from, to - from, UTF_8);
  }
}
