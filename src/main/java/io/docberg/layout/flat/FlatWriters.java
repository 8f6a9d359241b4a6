package io.docberg.layout.flat;

import io.docberg.json.shape.RowMaker;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.TableWriter;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One task's writers, one for each table that it has rows of. Rows wait until some have gathered:
 * writing many of one table keeps its columns in the cache, and keeps Parquet's code out of what
 * the JIT compiler must inline into the walk over a document.
 */
final class FlatWriters implements Closeable {
  private static final int WAITING_CELLS = 16_000;
  private static final int WAITING_BYTES = 1 << 20;

  private final List<DataFileFactory> factories;
  private final @Nullable TableWriter[] writers;
  private final List<List<InternalRow>> waiting = new ArrayList<>();
  private int waitingCells;
  private long waitingBytes;

  FlatWriters(List<DataFileFactory> factories) {
    this.factories = factories;
    this.writers = new TableWriter[factories.size()];
    factories.forEach(table -> waiting.add(new ArrayList<>()));
  }

  /** Takes a row as a {@link RowMaker} gives it, and uses up its array. */
  void write(int table, @Nullable Object[] cells) throws IOException {
    for (int index = 0; index < cells.length; index++) {
      if (cells[index] instanceof byte[] text) {
        cells[index] = UTF8String.fromBytes(text);
        waitingBytes += text.length;
      } else if (cells[index] instanceof BigDecimal number) {
        cells[index] = Decimal.apply(number);
      }
    }
    waiting.get(table).add(new GenericInternalRow(cells));
    waitingCells += cells.length;
    if (waitingCells >= WAITING_CELLS || waitingBytes >= WAITING_BYTES) {
      writeWaiting();
    }
  }

  private void writeWaiting() throws IOException {
    for (int table = 0; table < writers.length; table++) {
      List<InternalRow> rows = waiting.get(table);
      if (!rows.isEmpty()) {
        TableWriter writer = writerOf(table);
        for (InternalRow row : rows) {
          writer.write(row);
        }
        rows.clear();
      }
    }
    waitingCells = 0;
    waitingBytes = 0;
  }

  private TableWriter writerOf(int table) throws IOException {
    TableWriter writer = writers[table];
    if (writer == null) {
      writer = new TableWriter(factories.get(table));
      writers[table] = writer;
    }
    return writer;
  }

  /** The files, by the table's number. */
  List<List<DataFile>> finish() throws IOException {
    writeWaiting();
    List<List<DataFile>> files = new ArrayList<>();
    for (TableWriter writer : writers) {
      files.add(writer == null ? List.of() : writer.finish());
    }
    return files;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(writers);
  }
}
