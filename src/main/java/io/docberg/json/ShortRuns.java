package io.docberg.json;

import static io.docberg.json.TokenScan.word;

import java.util.Arrays;

/**
 * Compares, copies and hashes keys and cells, for which the JDK's methods spend most on getting
 * ready.
 */
public final class ShortRuns {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private ShortRuns() {}

  /** Whether two arrays have the same run, of at least one byte. Both must hold it whole. */
  public static boolean equal(byte[] one, int at, byte[] other, int otherAt, int length) {
    if (length < Long.BYTES) {
      boolean nearAnEnd = at + Long.BYTES > one.length || otherAt + Long.BYTES > other.length;
      return nearAnEnd
          ? Arrays.equals(one, at, at + length, other, otherAt, otherAt + length)
          : (word(one, at) ^ word(other, otherAt)) << (Byte.SIZE * (Long.BYTES - length)) == 0;
    }
    int last = length - Long.BYTES;
    int done = 0;
    while (done < last && word(one, at + done) == word(other, otherAt + done)) {
      done += Long.BYTES;
    }
    return done >= last && word(one, at + last) == word(other, otherAt + last);
  }

  /** Copies in whole words, so both arrays must have up to seven bytes to spare. */
  public static void copy(byte[] from, int at, byte[] to, int toAt, int length) {
    int done = 0;
    while (done < length) {
      TokenScan.putWord(to, toAt + done, word(from, at + done));
      done += Long.BYTES;
    }
  }

  /** A run of one to eight bytes as a number. The array must have eight from its start. */
  public static long asLong(byte[] bytes, int at, int length) {
    return word(bytes, at) & (-1L >>> (Byte.SIZE * (Long.BYTES - length)));
  }

  /** The hash of a run of at least eight bytes. */
  public static int hash(byte[] bytes, int from, int to) {
    long hash = 0;
    int at = from;
    while (to - at > Long.BYTES) {
      hash = mix(hash ^ word(bytes, at));
      at += Long.BYTES;
    }
    return hash(hash ^ word(bytes, to - Long.BYTES));
  }

  /** Its highest bits are the best. */
  public static int hash(long value) {
    return (int) ((value * GOLDEN_RATIO) >>> Integer.SIZE);
  }

  private static long mix(long value) {
    long product = value * GOLDEN_RATIO;
    return product ^ (product >>> Integer.SIZE);
  }
}
