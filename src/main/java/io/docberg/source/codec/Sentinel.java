package io.docberg.source.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/**
 * Proves that a block starts at a bit, which no inflater tells. That block is replaced with a
 * stored one, whose content comes out whole only if a block does start there.
 */
final class Sentinel {
  private static final byte[] CONTENT = "docberg!".getBytes(US_ASCII);

  static final int LENGTH = CONTENT.length;

  private Sentinel() {}

  /** What to inflate in place of the byte in which the block starts, and of all after it. */
  static byte[] inPlaceOf(int firstByte, int bitOffset) {
    return DeflateBits.storedBlock(firstByte, bitOffset, CONTENT);
  }

  /** Whether some text, of more than the sentinel's length, ends in the proof. */
  static boolean ends(byte[] text) {
    int start = text.length - LENGTH;
    // Inside a stored block the patch is copied as it is, with the 0xFF that ends its header.
    return Arrays.equals(text, start, text.length, CONTENT, 0, LENGTH)
        && text[start - 1] != (byte) 0xFF;
  }
}
