package io.docberg.table.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Encodes and compresses rows on a thread of its own, while the task reads the next. The copy that
 * this takes of each text is one that Iceberg would otherwise make.
 */
final class WriteBehind implements PartitionRouter.Sink, AutoCloseable {
  private static final int BATCH_BYTES = 512 << 10;

  private static final int BYTES_A_CELL = 32;

  private final RollingWriter files;
  private final DataType[] types;
  private final BackgroundWork work = new BackgroundWork(true);
  private List<InternalRow> rows = new ArrayList<>();
  private long rowBytes;

  WriteBehind(RollingWriter files, Schema schema) {
    this.files = files;
    this.types =
        schema.columns().stream()
            .map(column -> SparkSchemaUtil.convert(column.type()))
            .toArray(DataType[]::new);
  }

  /** Whether a row's size shows without a walk through nested values. */
  static boolean suits(Schema schema) {
    return schema.columns().stream().allMatch(column -> column.type().isPrimitiveType());
  }

  @Override
  public void switchTo(StructLike partition) throws IOException {
    handOver();
    work.add(() -> files.switchTo(partition), 0);
  }

  @Override
  public void write(InternalRow row) throws IOException {
    Object[] cells = new Object[types.length];
    for (int column = 0; column < cells.length; column++) {
      cells[column] = row.isNullAt(column) ? null : keep(row.get(column, types[column]));
    }
    rows.add(new GenericInternalRow(cells));
    rowBytes += (long) BYTES_A_CELL * cells.length;
    if (rowBytes >= BATCH_BYTES) {
      handOver();
    }
  }

  /** Returns when all rows are with the writer, which is then the caller's again. */
  void drain() throws IOException {
    handOver();
    work.drain();
  }

  /** Drops the rows that wait, and returns when the thread has let go of the writer. */
  @Override
  public void close() {
    work.close();
  }

  private void handOver() throws IOException {
    List<InternalRow> full = rows;
    long bytes = rowBytes;
    rows = new ArrayList<>(full.size());
    rowBytes = 0;
    work.add(() -> writeAll(full), bytes);
  }

  private void writeAll(List<InternalRow> batch) throws IOException {
    for (InternalRow row : batch) {
      files.write(row);
    }
  }

  /** A cell that the caller cannot overwrite. */
  private Object keep(Object cell) {
    if (cell instanceof UTF8String text) {
      rowBytes += text.numBytes();
      return text.copy();
    } else if (cell instanceof byte[] bytes) {
      rowBytes += bytes.length;
      return bytes.clone();
    }
    return cell;
  }
}
