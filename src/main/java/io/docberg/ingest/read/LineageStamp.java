package io.docberg.ingest.read;

import io.docberg.layout.Lineage;
import io.docberg.source.range.ReadPlan;
import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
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
    Map<Integer, Long> recordsBefore = RecordNumbers.before(spark, plan, stage);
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
}
