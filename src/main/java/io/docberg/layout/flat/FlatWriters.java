package io.docberg.layout.flat;

import io.docberg.json.shape.RowBatch;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.TableWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** One task's writers, one for each table that it has rows of. */
final class FlatWriters implements Closeable {
  private final List<DataFileFactory> factories;
  private final @Nullable TableWriter[] writers;

  FlatWriters(List<DataFileFactory> factories) {
    this.factories = factories;
    this.writers = new TableWriter[factories.size()];
  }

  void writeAll(int table, RowBatch rows) throws IOException {
    if (rows.cells() > 0) {
      writerOf(table).writeAll(new BatchRow(rows));
    }
  }

  void write(int table, @Nullable Object[] cells) throws IOException {
    writerOf(table)
        .write(new GenericInternalRow(Stream.of(cells).map(BatchRow::valueOf).toArray()));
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
