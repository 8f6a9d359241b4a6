package io.docberg.table.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesUtils;

/** A page's dictionary indexes in Parquet's hybrid of repeated values and packed bits. */
final class PackedIndexes {
  /** Bits are packed for so many values at a time. */
  private static final int GROUP = 8;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final int[] indexes;
  private final int bits;

  private PackedIndexes(int[] indexes, int bits) {
    this.indexes = indexes;
    this.bits = bits;
  }

  /** The width in bits, and then the runs. */
  static byte[] of(int[] indexes, int bits) throws IOException {
    return new PackedIndexes(indexes, bits).encode();
  }

  private byte[] encode() throws IOException {
    out.write(bits);
    int written = 0;
    int at = 0;
    while (at < indexes.length) {
      int end = at + 1;
      while (end < indexes.length && indexes[end] == indexes[at]) {
        end++;
      }
      if (end - at >= GROUP) {
        pack(written, at);
        repeat(indexes[at], end - at);
        written = end;
      }
      at = Math.max(end, at + GROUP);
    }
    pack(written, indexes.length);
    return out.toByteArray();
  }

  private void repeat(int index, int times) throws IOException {
    BytesUtils.writeUnsignedVarInt(times << 1, out);
    BytesUtils.writeIntLittleEndianPaddedOnBitWidth(out, index, bits);
  }

  /** Only a page's last group may be short, and is filled with zeros. */
  private void pack(int from, int to) throws IOException {
    int groups = (to - from + GROUP - 1) / GROUP;
    if (groups == 0) {
      return;
    }
    BytesUtils.writeUnsignedVarInt(groups << 1 | 1, out);
    byte[] bytes = new byte[groups * bits];
    int next = 0;
    long waiting = 0;
    int waitingBits = 0;
    for (int at = from; at < from + groups * GROUP; at++) {
      waiting |= (at < to ? (long) indexes[at] : 0) << waitingBits;
      waitingBits += bits;
      while (waitingBits >= Byte.SIZE) {
        bytes[next++] = (byte) waiting;
        waiting >>>= Byte.SIZE;
        waitingBits -= Byte.SIZE;
      }
    }
    out.write(bytes);
  }
}
