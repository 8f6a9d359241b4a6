package io.docberg.layout.document;

import io.docberg.json.Document;
import io.docberg.json.InvalidRecord;
import io.docberg.json.Normalizer;
import io.docberg.json.Wrappers;
import io.docberg.layout.Lineage;
import io.docberg.records.columnar.FolderValue;
import io.docberg.records.columnar.ValueJson;
import io.docberg.records.columnar.ValueText;
import io.docberg.scan.TableSlices;
import io.docberg.spark.Tasks;
import io.docberg.spark.version.VariantValues;
import io.docberg.table.TableVersion;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.TableReader;
import io.docberg.table.io.TableWriter;
import io.docberg.table.io.WaitingRows;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.commons.collections4.ListUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's stored rows for other columns and partitions.
 *
 * @param old the table as its rows are stored; its other parts count only for a document table
 * @param computed the new columns, whose values come from the document or from what is known of its
 *     folders
 */
record RowRewriter(
    TableReader reader, DocumentTable old, DataFileFactory files, List<DocumentColumn> computed)
    implements Serializable {

  private record Rewritten(
      List<WaitingRows> waiting, List<DataFile> files, Map<String, Long> misfits)
      implements Serializable {}

  static RowRewriter of(TableVersion base, DataFileFactory files, List<DocumentColumn> computed) {
    Table table = base.table();
    return new RowRewriter(
        new TableReader(table, table.schema()),
        DocumentTable.of(table.schema(), table.properties()),
        files,
        computed);
  }

  /** The paths that the first of a table's documents fill. */
  static List<DocumentColumn> sample(TableVersion table) {
    Schema doc = table.table().schema().select(DocumentTable.DOC);
    DataType type = SparkSchemaUtil.convert(doc).apply(0).dataType();

    Normalizer normalizer = new Normalizer(Wrappers.NONE);
    AutoColumns sample = new AutoColumns();
    readAll(
        table,
        doc,
        row -> {
          Document document = normalized(row.get(0, type), normalizer);
          return document == null || sample.add(document.bytes(), document.length());
        });
    return sample.paths();
  }

  /** The files and archive members that a table's lineage names, if it has any. */
  static List<String> sources(TableVersion table) {
    Schema column = table.table().schema().select(Lineage.SOURCE_FILE);
    if (column.columns().isEmpty() || !Lineage.isIn(table.table().properties())) {
      return List.of();
    }
    Set<String> sources = new TreeSet<>();
    readAll(
        table,
        column,
        row -> {
          if (!row.isNullAt(0)) {
            sources.add(row.getString(0));
          }
          return true;
        });
    return List.copyOf(sources);
  }

  /** Gives a table's rows to a taker, until that says false. */
  private static void readAll(TableVersion table, Schema columns, Predicate<InternalRow> taker) {
    TableReader reader = new TableReader(table.table(), columns);
    try (CloseableIterable<InternalRow> rows =
        CloseableIterable.concat(() -> table.files().stream().map(reader::read).iterator())) {
      for (InternalRow row : rows) {
        if (!taker.test(row)) {
          break;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the new files, and adds to the counts of misfits. */
  List<DataFile> run(SparkSession spark, List<FileScanTask> stored, Map<String, Long> misfits) {
    List<Rewritten> tasks =
        Tasks.map(spark, TableSlices.shares(spark, files.table(), stored), this::write);
    tasks.forEach(
        task -> task.misfits().forEach((column, count) -> misfits.merge(column, count, Long::sum)));
    return ListUtils.union(
        tasks.stream().flatMap(task -> task.files().stream()).toList(),
        WaitingRows.writeAll(
            spark, files, tasks.stream().flatMap(task -> task.waiting().stream()).toList()));
  }

  private Rewritten write(List<FileScanTask> pieces) throws IOException {
    StructType types = SparkSchemaUtil.convert(old.schema());
    int[] origins =
        files.schema().columns().stream()
            .mapToInt(
                field -> old.schema().columns().indexOf(old.schema().findField(field.fieldId())))
            .toArray();
    ColumnFiller filler =
        new ColumnFiller(new DocumentTable(files.schema(), computed, false), computed);
    Normalizer normalizer = new Normalizer(Wrappers.NONE);
    Map<String, Long> misfits = new HashMap<>();
    @Nullable Object[] values = new Object[origins.length];
    int doc = old.positionOf(DocumentTable.DOC);
    try (TableWriter writer = new TableWriter(files, false, TaskContext.get().numPartitions());
        CloseableIterable<InternalRow> rows =
            CloseableIterable.concat(() -> pieces.stream().map(reader::read).iterator())) {
      for (InternalRow row : rows) {
        Tasks.stopIfCancelled();
        for (int column = 0; column < origins.length; column++) {
          values[column] =
              origins[column] < 0
                  ? null
                  : row.get(origins[column], types.apply(origins[column]).dataType());
        }
        if (!computed.isEmpty()) {
          filler.fill(normalized(row.get(doc, types.apply(doc).dataType()), normalizer), values);
          filler.fillFromFolders(key -> folderValue(row, types, key), values);
          filler.reportMisfits(column -> misfits.merge(column, 1L, Long::sum));
        }
        writer.write(new GenericInternalRow(values));
      }
      return new Rewritten(writer.handOver(), writer.finish(), misfits);
    }
  }

  /** From the row's lineage, or else from a column that it had for the same folders. */
  private Optional<String> folderValue(InternalRow row, StructType types, String key) {
    int file = old.hasLineage() ? old.positionOf(Lineage.SOURCE_FILE) : -1;
    if (file >= 0 && !row.isNullAt(file)) {
      return FolderValue.anywhereIn(row.getString(file)).getOrDefault(key, Optional.empty());
    }
    return old.columns().stream()
        .filter(column -> column.isFolder() && column.folder().equals(key))
        .map(column -> old.positionOf(column.name()))
        .filter(position -> !row.isNullAt(position))
        .map(
            position ->
                ValueText.of(
                    row.get(position, types.apply(position).dataType()),
                    types.apply(position).dataType()))
        .findFirst();
  }

  /** Normalized again, since SQL may have inserted any text. What is no JSON has no values. */
  private static @Nullable Document normalized(@Nullable Object doc, Normalizer normalizer) {
    try {
      return doc == null
          ? null
          : normalizer.read(
              doc instanceof UTF8String text
                  ? text.getBytes()
                  : ValueJson.bytes(doc, VariantValues.type()));
    } catch (InvalidRecord notJson) {
      return null;
    }
  }
}
