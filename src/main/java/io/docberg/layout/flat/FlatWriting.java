package io.docberg.layout.flat;

import static org.apache.iceberg.types.Types.NestedField.required;

import com.google.common.primitives.Longs;
import io.docberg.json.shape.FlatPlan;
import io.docberg.json.shape.RowBatch;
import io.docberg.json.shape.RowIds;
import io.docberg.json.shape.RowMaker;
import io.docberg.json.shape.RowPart;
import io.docberg.scan.Portions;
import io.docberg.spark.GroupingSorter;
import io.docberg.spark.Tasks;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.TableReader;
import io.docberg.table.io.TableWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of a plan's tables. Tasks write whole rows straight to their tables' files, and
 * the parts of cut rows to scratch files, which a second stage condenses. Only those are sorted.
 *
 * @param factories by the table's number in the plan
 */
public record FlatWriting(FlatPlan plan, RowIds ids, List<DataFileFactory> factories)
    implements Serializable {
  private static final Schema PARTS =
      new Schema(
          required(1, "row", Types.BinaryType.get()), required(2, "part", Types.BinaryType.get()));

  /** Every condensing task reads all parts, so there are several only if the parts are large. */
  private static final long CUT_BYTES_PER_TASK = 1L << 30;

  /**
   * The new rows.
   *
   * @param files by the table's number in the plan
   */
  public record FlatFiles(List<List<DataFile>> files, long highestRowId) {}

  private record Written(List<List<DataFile>> files, List<DataFile> parts, long highestRowId)
      implements Serializable {}

  public FlatFiles run(SparkSession spark, Portions portions) {
    List<Written> written = portions.map(this::write);
    List<DataFile> parts = written.stream().flatMap(task -> task.parts().stream()).toList();
    int tasks =
        (int)
            Math.min(
                1 + plan.cutBytes() / CUT_BYTES_PER_TASK,
                spark.sparkContext().defaultParallelism());
    List<Integer> shares = IntStream.range(0, parts.isEmpty() ? 0 : tasks).boxed().toList();
    List<List<List<DataFile>>> byTask = new ArrayList<>();
    written.forEach(task -> byTask.add(task.files()));
    byTask.addAll(Tasks.map(spark, shares, share -> condense(parts, share, tasks)));
    return new FlatFiles(
        IntStream.range(0, factories.size())
            .mapToObj(table -> byTask.stream().flatMap(files -> files.get(table).stream()).toList())
            .toList(),
        written.stream().mapToLong(Written::highestRowId).reduce(ids.start(), Math::max));
  }

  private Written write(Portions.Feed<?> feed) throws IOException {
    try (Writers rows = new Writers();
        TableWriter parts = new TableWriter(factories.get(0).scratch(PARTS))) {
      IOConsumer<RowPart> cut =
          part -> {
            Object[] fields = {Longs.toByteArray(part.rowId()), Utils.serialize(part)};
            parts.write(new GenericInternalRow(fields));
          };
      RowMaker maker = new RowMaker(plan, ids, feed.number(), rows::writeAll, cut);
      feed.forEach(maker::flatten);
      long highestId = maker.finish();
      return new Written(rows.finish(), parts.finish(), highestId);
    }
  }

  private List<List<DataFile>> condense(List<DataFile> scratch, int share, int shares)
      throws IOException {
    Iterator<InternalRow> grouped = group(scratch, share, shares);
    try (Writers rows = new Writers()) {
      List<RowPart> row = new ArrayList<>();
      while (grouped.hasNext()) {
        RowPart part =
            Utils.deserialize(grouped.next().getBinary(1), RowPart.class.getClassLoader());
        if (!row.isEmpty() && row.get(0).rowId() != part.rowId()) {
          writeCondensed(row, rows);
        }
        row.add(part);
      }
      if (!row.isEmpty()) {
        writeCondensed(row, rows);
      }
      return rows.finish();
    }
  }

  private Iterator<InternalRow> group(List<DataFile> scratch, int share, int shares)
      throws IOException {
    StructType schema = SparkSchemaUtil.convert(PARTS);
    UnsafeProjection packing = UnsafeProjection.create(schema);
    GroupingSorter sorter = new GroupingSorter(schema);
    TableReader reader = new TableReader(factories.get(0).table(), PARTS);
    for (DataFile file : scratch) {
      TableReader.forEach(
          reader.readWritten(file),
          (part, index) -> {
            if (Longs.fromByteArray(part.getBinary(0)) % shares == share) {
              sorter.add(packing.apply(part));
            }
          });
    }
    return sorter.grouped();
  }

  /** Empties the list before writing, since a cut cell may be hundreds of megabytes. */
  private void writeCondensed(List<RowPart> parts, Writers rows) throws IOException {
    Tasks.stopIfCancelled();
    int table = parts.get(0).table();
    @Nullable Object[] cells = RowPart.condense(plan.tables().get(table), parts);
    parts.clear();
    rows.write(table, cells);
  }

  /** One task's writers, one for each table that it has rows of. */
  private final class Writers implements Closeable {
    private final @Nullable TableWriter[] writers = new TableWriter[factories.size()];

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
}
