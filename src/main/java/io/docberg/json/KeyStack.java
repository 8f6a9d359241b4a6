package io.docberg.json;

import java.util.Arrays;

/** The hashes of the open objects' keys, by which the fast pass notices a repeated key. */
final class KeyStack {
  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final int FEW = 24;

  private long[] hashes = new long[256];
  private int size;

  /** Hashes a range, after which a whole word must be readable. */
  static long hash(byte[] bytes, int from, int to) {
    long hash = 0;
    int index = from;
    for (; to - index > Long.BYTES; index += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ TokenScan.word(bytes, index)) * MIXER, 29);
    }
    long last = TokenScan.word(bytes, index) & (-1L >>> (Long.SIZE - Byte.SIZE * (to - index)));
    return (hash ^ last) * MIXER;
  }

  static long hash(String key) {
    byte[] quoted = JsonText.quote(key);
    return hash(Arrays.copyOf(quoted, quoted.length + Long.BYTES), 1, quoted.length);
  }

  int size() {
    return size;
  }

  void push(long hash) {
    if (size == hashes.length) {
      hashes = Arrays.copyOf(hashes, size * 2);
    }
    hashes[size++] = hash;
  }

  void popTo(int mark) {
    size = mark;
  }

  /** Whether two of the hashes pushed since the mark are equal. May reorder them. */
  boolean repeatsSince(int mark) {
    boolean sorted = size - mark > FEW;
    if (sorted) {
      Arrays.sort(hashes, mark, size);
    }
    for (int later = mark + 1; later < size; later++) {
      for (int earlier = sorted ? later - 1 : mark; earlier < later; earlier++) {
        if (hashes[earlier] == hashes[later]) {
          return true;
        }
      }
    }
    return false;
  }
}
