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
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One task's writers, one for each table that it has rows of. */
final class FlatWriters implements Closeable {
  private final List<DataFileFactory> factories;
  private final @Nullable TableWriter[] writers;

  FlatWriters(List<DataFileFactory> factories) {
    this.factories = factories;
    this.writers = new TableWriter[factories.size()];
  }

  /** Writes a row as a {@link RowMaker} gives it, and uses up its array. */
  void write(int table, @Nullable Object[] cells) throws IOException {
    for (int index = 0; index < cells.length; index++) {
      if (cells[index] instanceof byte[] text) {
        cells[index] = UTF8String.fromBytes(text);
      } else if (cells[index] instanceof BigDecimal number) {
        cells[index] = Decimal.apply(number);
      }
    }
    TableWriter writer = writers[table];
    if (writer == null) {
      writer = new TableWriter(factories.get(table));
      writers[table] = writer;
    }
    writer.write(new GenericInternalRow(cells));
  }

  /** The files, by the table's number. */
  List<List<DataFile>> finish() throws IOException {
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
