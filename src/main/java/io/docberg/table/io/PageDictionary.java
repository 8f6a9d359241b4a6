package io.docberg.table.io;

import io.docberg.json.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesUtils;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;

/** The distinct values of a column's pages in one row group, in Parquet's plain encoding. */
final class PageDictionary {
  private final int width;
  private final int mostBytes;
  private final Bytes plain = new Bytes();

  /** Where each entry starts, and the last one ends. */
  private int[] starts = new int[16];

  /** Open addressing, with an entry's index plus one. */
  private int[] slots = new int[32];

  private int entries;

  /** {@code width} is a value's bytes, or 0 for values that follow their length. */
  PageDictionary(int width, int mostBytes) {
    this.width = width;
    this.mostBytes = mostBytes;
  }

  int entries() {
    return entries;
  }

  int bytes() {
    return starts[entries];
  }

  BytesInput plain() {
    return BytesInput.from(plain.array(), 0, bytes());
  }

  /**
   * A page's values as indexes. Nothing if the dictionary would outgrow its limit, or if a first
   * page would be no smaller for it; it then takes no more pages.
   */
  @SuppressWarnings("ByteBufferBackingArray") // A column allocates its own buffer.
  Optional<BytesInput> encode(ByteBuffer values, int count) throws IOException {
    int before = entries;
    int[] indexes = new int[count];
    int at = 0;
    for (int value = 0; value < count; value++) {
      int end = at + (width > 0 ? width : Integer.BYTES + values.getInt(at));
      indexes[value] = indexOf(values.array(), at, end);
      if (indexes[value] < 0) {
        entries = before;
        return Optional.empty();
      }
      at = end;
    }
    int bits = Math.max(1, BytesUtils.getWidthFromMaxInt(entries - 1));
    if (before == 0 && bytes() + (long) count * bits / Byte.SIZE >= at) {
      entries = 0;
      return Optional.empty();
    }
    try (RunLengthBitPackingHybridEncoder packed =
        new RunLengthBitPackingHybridEncoder(
            bits, 1024, 1 << 20, HeapByteBufferAllocator.getInstance())) {
      for (int index : indexes) {
        packed.writeInt(index);
      }
      return Optional.of(
          BytesInput.from(ArrayUtils.insert(0, packed.toBytes().toByteArray(), (byte) bits)));
    }
  }

  /** Negative if the value is new and has no room. */
  private int indexOf(byte[] page, int from, int to) {
    int slot = slotOf(page, from, to);
    if (slots[slot] > 0) {
      return slots[slot] - 1;
    } else if (to - from > mostBytes - bytes()) {
      return -1;
    }
    plain.append(page, from, to);
    slots[slot] = ++entries;
    starts[entries] = plain.length();
    if (entries + 1 == starts.length) {
      grow();
    }
    return entries - 1;
  }

  /** The slot that has the value, or the free one for it. */
  private int slotOf(byte[] page, int from, int to) {
    int mask = slots.length - 1;
    int slot =
        (int) XXH64.hashUnsafeBytes(page, Platform.BYTE_ARRAY_OFFSET + (long) from, to - from, 0)
            & mask;
    while (slots[slot] > 0
        && !Arrays.equals(
            page, from, to, plain.array(), starts[slots[slot] - 1], starts[slots[slot]])) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    starts = Arrays.copyOf(starts, 2 * starts.length);
    slots = new int[2 * starts.length];
    for (int entry = 0; entry < entries; entry++) {
      slots[slotOf(plain.array(), starts[entry], starts[entry + 1])] = entry + 1;
    }
  }
}
