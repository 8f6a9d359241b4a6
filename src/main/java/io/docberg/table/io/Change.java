package io.docberg.table.io;

import io.docberg.spark.Tasks;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.spark.sql.SparkSession;

/** What one snapshot adds to a table and takes from it. */
public record Change(
    List<DataFile> added,
    List<DataFile> removed,
    List<DeleteFile> addedDeletes,
    List<DeleteFile> removedDeletes)
    implements Serializable {
  public static final Change NONE = adding(List.of());

  public static Change adding(List<DataFile> files) {
    return new Change(files, List.of(), List.of(), List.of());
  }

  public static Change sum(List<Change> changes) {
    return new Change(
        changes.stream().flatMap(change -> change.added.stream()).toList(),
        changes.stream().flatMap(change -> change.removed.stream()).toList(),
        changes.stream().flatMap(change -> change.addedDeletes.stream()).toList(),
        changes.stream().flatMap(change -> change.removedDeletes.stream()).toList());
  }

  /** The sum of what some small pieces of work change, which are done in Spark tasks. */
  public static <I> Change ofEach(SparkSession spark, List<I> pieces, Tasks.Work<I, Change> work) {
    return sum(
        Tasks.map(
            spark,
            Tasks.batches(spark, pieces),
            some -> sum(some.stream().map(piece -> Uncheck.apply(work::run, piece)).toList())));
  }

  public boolean onlyAdds() {
    return removed.isEmpty() && addedDeletes.isEmpty();
  }

  /** The locations of the files that the table gains. */
  public List<String> newFiles() {
    return Stream.<ContentFile<?>>concat(added.stream(), addedDeletes.stream())
        .map(ContentFile::location)
        .toList();
  }
}
