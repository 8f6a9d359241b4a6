package io.docberg.json;

import java.util.Arrays;

/** The hashes of the open objects' keys, by which one pass notices a repeated key. */
public final class KeyStack {
  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final int SLOT_BITS = 12;

  /** More keys than this share slots so often that it is quicker to sort them. */
  private static final int MANY = 1 << (SLOT_BITS - 2);

  /** By a hash's top bits, where such a hash last lay. Any of these may be out of date. */
  private final int[] lastIndexes = new int[1 << SLOT_BITS];

  private long[] hashes = new long[256];
  private int size;

  /** Hashes a range, after which a whole word must be readable. */
  public static long hash(byte[] bytes, int from, int to) {
    long hash = 0;
    int index = from;
    for (; to - index > Long.BYTES; index += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ TokenScan.word(bytes, index)) * MIXER, 29);
    }
    return (hash ^ ShortRuns.asLong(bytes, index, to - index)) * MIXER;
  }

  public static long hash(String key) {
    byte[] quoted = JsonText.quote(key);
    return hash(Arrays.copyOf(quoted, quoted.length + Long.BYTES), 1, quoted.length);
  }

  public int size() {
    return size;
  }

  public void push(long hash) {
    if (size == hashes.length) {
      hashes = Arrays.copyOf(hashes, size * 2);
    }
    hashes[size++] = hash;
  }

  public void popTo(int mark) {
    size = mark;
  }

  /** Whether two of the hashes pushed since the mark are equal. May reorder them. */
  public boolean repeatsSince(int mark) {
    boolean sorted = size - mark > MANY;
    if (sorted) {
      Arrays.sort(hashes, mark, size);
    }
    for (int later = mark; later < size; later++) {
      int slot = slotOf(later);
      int last = lastIndexes[slot];
      lastIndexes[slot] = later;
      if (last >= mark && last < later && slotOf(last) == slot) {
        for (int earlier = sorted ? last : mark; earlier <= last; earlier++) {
          if (hashes[earlier] == hashes[later]) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private int slotOf(int index) {
    return (int) (hashes[index] >>> (Long.SIZE - SLOT_BITS));
  }
}
