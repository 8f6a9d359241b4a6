package io.docberg.source.codec;

import java.util.Arrays;
import java.util.BitSet;

/** Writes the few deflate blocks (RFC 1951) that let an inflater start and stop at any bit. */
final class DeflateBits {
  private static final int STORED = 0;
  private static final int FIXED = 1;
  static final int DYNAMIC = 2;

  private final BitSet bits = new BitSet();
  private int length;

  private DeflateBits() {}

  /**
   * What to inflate in place of the byte in which a block starts: empty blocks that end at the same
   * bit of a byte, and then the rest of that byte. Shifting the stream instead would break stored
   * blocks, which are aligned to bytes.
   */
  static byte[] leadIn(int firstByte, int bitOffset) {
    DeflateBits out = new DeflateBits();
    if (bitOffset % 2 == 1) {
      out.emptyBlockOf93Bits();
    }
    while (out.length % 8 != bitOffset) {
      out.header(FIXED).put(0, 7);
    }
    return out.put(firstByte >> bitOffset, 8 - bitOffset).toBytes();
  }

  /**
   * What to inflate in place of the byte in which a block starts, to make that block a stored one.
   */
  static byte[] storedBlock(int firstByte, int bitOffset, byte[] content) {
    DeflateBits out = new DeflateBits().put(firstByte, bitOffset).header(STORED);
    out.put(0, -out.length & 7).put(content.length, 16).put(~content.length, 16);
    for (byte value : content) {
      out.put(value, 8);
    }
    return out.toBytes();
  }

  /** What precedes the content of a stored block that starts with a byte. */
  static byte[] storedHeader(int length, boolean isFinal) {
    return new DeflateBits().put(isFinal ? 1 : 0, 8).put(length, 16).put(~length, 16).toBytes();
  }

  /** A dynamic block whose only symbol is the end of the block. */
  private void emptyBlockOf93Bits() {
    // 257 literal codes, 1 distance code and all 19 code-length codes.
    header(DYNAMIC).put(0, 5).put(0, 5).put(15, 4);
    for (int place = 0; place < 19; place++) {
      // In their order of transmission, these are "a run of zeros" (code 1) and "length 1" (code
      // 0).
      put(place == 2 || place == 17 ? 1 : 0, 3);
    }
    // 138 and 118 unused literals; a 1-bit code for the end; a 1-bit distance code; the end.
    put(1, 1).put(138 - 11, 7).put(1, 1).put(118 - 11, 7).put(0, 1).put(0, 1).put(0, 1);
  }

  private DeflateBits header(int type) {
    return put(0, 1).put(type, 2);
  }

  private DeflateBits put(int value, int count) {
    for (int bit = 0; bit < count; bit++) {
      bits.set(length++, ((value >> bit) & 1) == 1);
    }
    return this;
  }

  private byte[] toBytes() {
    return Arrays.copyOf(bits.toByteArray(), length / 8);
  }
}
