package io.docberg.ingest.read;

import io.docberg.layout.Lineage;
import io.docberg.source.Storage;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.OpenRange;
import io.docberg.source.range.ReadPlan;
import io.docberg.spark.Tasks;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Fills the {@link Lineage} columns of a load's rows.
 *
 * @param positions of those columns in a row; -1 for one that a user has dropped
 * @param recordsBefore by a range's index, how many of its file's records precede it, if any do
 */
public record LineageStamp(
    List<Integer> positions, UTF8String loadId, Long micros, Map<Integer, Long> recordsBefore)
    implements Serializable {
  /** For the rows that a stage makes of some ranges. */
  public static LineageStamp of(SparkSession spark, ReadPlan plan, ReadStage stage, String loadId) {
    Schema schema = stage.schema();
    Map<Integer, Long> recordsBefore = countBefore(spark, plan, stage);
    List<Integer> positions =
        Lineage.COLUMNS.stream()
            .map(
                own ->
                    own.type().equals(schema.findType(own.name()))
                        ? schema.columns().indexOf(schema.findField(own.name()))
                        : -1)
            .toList();
    return new LineageStamp(
        positions,
        UTF8String.fromString(loadId),
        ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()),
        recordsBefore);
  }

  /** Stamps a row, whose record then no longer lacks these columns. */
  void apply(InternalRow row, BitSet absent, UTF8String file, long recordNumber) {
    set(row, absent, 0, file);
    set(row, absent, 1, recordNumber);
    set(row, absent, 2, loadId);
    set(row, absent, 3, micros);
  }

  private void set(InternalRow row, BitSet absent, int column, Object value) {
    int position = positions.get(column);
    if (position >= 0) {
      row.update(position, value);
      absent.clear(position);
    }
  }

  /** By a range's index, how many of its file's records precede it, if any do. */
  private static Map<Integer, Long> countBefore(
      SparkSession spark, ReadPlan plan, ReadStage stage) {
    List<FileRange> ranges = plan.ranges();
    List<FileRange> followed =
        ranges.stream()
            .filter(range -> !range.isFirst())
            .map(range -> ranges.get(range.index() - 1))
            .toList();
    List<Long> counts = Tasks.map(spark, followed, range -> count(range, stage));
    Map<Integer, Long> before = new HashMap<>();
    for (int index = 0; index < counts.size(); index++) {
      int range = followed.get(index).index();
      before.put(range + 1, before.getOrDefault(range, 0L) + counts.get(index));
    }
    return before;
  }

  private static long count(FileRange range, ReadStage stage) throws IOException {
    try (Storage storage = stage.storage();
        OpenRange open = new OpenRange(range, storage, bytes -> Tasks.stopIfCancelled())) {
      // A file that is cut is no archive, so a range of it has one member at most.
      return open.nextMember() ? stage.source().count(open) : 0;
    }
  }
}
