package io.docberg.json.select;

import io.docberg.json.KeyStack;
import io.docberg.json.Keyword;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A key that has followed the same keys at the same node before, and is none of them. Documents of
 * one table mostly repeat their keys' order, so one comparison usually stands in for checking a
 * key, looking for its twin and finding its paths.
 */
final class KnownKey {
  /** With more successors than this, the keys are probably data. */
  private static final int MOST_SUCCESSORS = 4;

  /** Where the key's value is. */
  final PathNode node;

  /** From the bracket or the value before the key, to its colon. */
  final int length;

  private final byte[] text;
  private final Keyword start;
  private final long hash;
  private final @Nullable KnownKey previous;
  private @Nullable KnownKey successor;
  private @Nullable KnownKey alternative;
  private int successors;

  /** What precedes the first key of the objects at a node. */
  KnownKey(PathNode node) {
    this(node, new byte[0], 0, null);
  }

  private KnownKey(PathNode node, byte[] text, long hash, @Nullable KnownKey previous) {
    this.node = node;
    this.length = text.length;
    this.text = text;
    this.start = Keyword.of(Arrays.copyOf(text, Math.min(length, Keyword.LONGEST)));
    this.hash = hash;
    this.previous = previous;
  }

  /** The key that follows this one in the text, if it has done so before. */
  @Nullable KnownKey next(byte[] in, int at) {
    KnownKey key = successor;
    while (key != null && !key.isAt(in, at)) {
      key = key.alternative;
    }
    return key;
  }

  private boolean isAt(byte[] in, int at) {
    return start.isAt(in, at)
        && (length <= Keyword.LONGEST
            || Arrays.equals(in, at, Math.min(at + length, in.length), text, 0, length));
  }

  /** Whether a key with this hash may become a successor. */
  boolean admits(long next) {
    for (KnownKey key = this; key.previous != null; key = key.previous) {
      if (key.hash == next) {
        return false;
      }
    }
    return successors < MOST_SUCCESSORS;
  }

  void addSuccessor(PathNode value, byte[] spelling, long next) {
    KnownKey key = new KnownKey(value, spelling, next, this);
    key.alternative = successor;
    successor = key;
    successors++;
  }

  /** Pushes the hashes of this key and of those before it. */
  void pushOnto(KeyStack keys) {
    for (KnownKey key = this; key.previous != null; key = key.previous) {
      keys.push(key.hash);
    }
  }
}
