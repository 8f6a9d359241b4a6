package io.docberg.table.purge;

import io.docberg.spark.Tasks;
import io.docberg.table.SnapshotFiles;
import io.docberg.table.TableVersion;
import io.docberg.table.io.Change;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.RowDeletion;
import io.docberg.table.io.TableReader;
import io.docberg.table.purge.HistorySearch.Hits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.spark.sql.SparkSession;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Writes copies of data files without some rows. A copy serves every try at one commit. */
final class PurgedFiles {
  /** What a copy depends on. */
  private record Original(Set<String> identity, Roaring64NavigableMap positions) {
    static Original of(RowDeletion rows) {
      return new Original(
          TableVersion.identityOf(Objects.requireNonNull(rows.committed())), rows.positions());
    }
  }

  private final SparkSession spark;
  private final DataFileFactory factory;
  private final Map<Original, List<DataFile>> copies = new HashMap<>();

  PurgedFiles(SparkSession spark, DataFileFactory factory) {
    this.spark = spark;
    this.factory = factory;
  }

  /** How many of the rows a version shows. */
  static long liveRows(SparkSession spark, Hits hits, TableVersion version) {
    TableReader reader = new TableReader(version.table(), new Schema());
    List<RowDeletion> holders =
        version.files().stream()
            .filter(task -> hits.positions().containsKey(task.file().location()))
            .map(task -> rowsIn(task, hits))
            .toList();
    return Tasks.map(spark, Tasks.batches(spark, holders), some -> liveRows(reader, some)).stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  private static long liveRows(TableReader reader, List<RowDeletion> holders) throws IOException {
    long live = 0;
    for (RowDeletion rows : holders) {
      Roaring64NavigableMap deleted =
          reader.deletedPositions(Objects.requireNonNull(rows.committed()));
      live += rows.positions().stream().filter(row -> !deleted.contains(row)).count();
    }
    return live;
  }

  /**
   * The change that leaves neither the rows nor a delete file that may tell of them. A delete file
   * can have a row's values, or the name of its file with the values of its partition, so only one
   * that is about other files alone stays.
   */
  Change without(Hits hits, TableVersion base) {
    Table table = base.table();
    Set<String> revealing =
        SnapshotFiles.of(table, table.snapshots()).deletes().stream()
            .filter(
                deletes -> {
                  String target = ContentFileUtil.referencedDataFileLocation(deletes);
                  return target == null || hits.positions().containsKey(target);
                })
            .map(DeleteFile::location)
            .collect(Collectors.toSet());
    List<RowDeletion> replaced = new ArrayList<>();
    DeleteFileSet unneeded =
        DeleteFileSet.of(SnapshotFiles.of(table, base.snapshot().stream().toList()).deletes());
    for (FileScanTask task : base.files()) {
      if (hits.positions().containsKey(task.file().location())
          || task.deletes().stream().map(DeleteFile::location).anyMatch(revealing::contains)) {
        replaced.add(rowsIn(task, hits));
      } else {
        task.deletes().forEach(unneeded::remove);
      }
    }
    copy(replaced.stream().filter(rows -> !copies.containsKey(Original.of(rows))).toList());
    return new Change(
        replaced.stream().map(Original::of).map(copies::get).flatMap(List::stream).toList(),
        replaced.stream().map(RowDeletion::file).toList(),
        List.of(),
        List.copyOf(unneeded));
  }

  private void copy(List<RowDeletion> originals) {
    DataFileFactory files = factory;
    List<Change> written = Tasks.map(spark, originals, rows -> rows.write(files, true));
    for (int index = 0; index < originals.size(); index++) {
      copies.put(Original.of(originals.get(index)), written.get(index).added());
    }
  }

  private static RowDeletion rowsIn(FileScanTask task, Hits hits) {
    return new RowDeletion(
        task.file(),
        task,
        hits.positions().getOrDefault(task.file().location(), new Roaring64NavigableMap()));
  }
}
