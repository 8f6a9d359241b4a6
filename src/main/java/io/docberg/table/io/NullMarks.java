package io.docberg.table.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesUtils;

/** Which rows of a Parquet page are null: the definition levels of an optional column. */
final class NullMarks {
  /** Parquet's usual limit. */
  private static final int MOST_ROWS = 20_000;

  static final int MOST_BYTES = MOST_ROWS / Byte.SIZE + 16;

  private final BitSet nulls = new BitSet();
  private int rows;

  void add(boolean isNull) {
    if (isNull) {
      nulls.set(rows);
    }
    rows++;
  }

  void addPresent(int count) {
    rows += count;
  }

  /** How many more rows fill the page. */
  int room() {
    return MOST_ROWS - rows;
  }

  int rows() {
    return rows;
  }

  boolean isFull() {
    return rows == MOST_ROWS;
  }

  /** The levels after their length, as one run of ones or of packed bits. It starts a new page. */
  byte[] take() throws IOException {
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    if (nulls.isEmpty()) {
      BytesUtils.writeUnsignedVarInt(rows << 1, run);
      run.write(1);
    } else {
      int groups = (rows + Byte.SIZE - 1) / Byte.SIZE;
      BytesUtils.writeUnsignedVarInt(groups << 1 | 1, run);
      nulls.flip(0, rows);
      run.write(Arrays.copyOf(nulls.toByteArray(), groups));
    }
    nulls.clear();
    rows = 0;
    return ArrayUtils.addAll(BytesUtils.intToBytes(run.size()), run.toByteArray());
  }
}
