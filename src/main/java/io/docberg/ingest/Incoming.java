package io.docberg.ingest;

import io.docberg.source.range.ReadPlan;
import io.docberg.table.TableVersion;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.RowDeletion;
import io.docberg.table.io.TableReader;
import io.docberg.table.merge.Merge;
import io.docberg.table.merge.MergeDryRun;
import io.docberg.table.merge.MergeRule;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * The rows of a load that has been read, for a check that must see them once more.
 *
 * @param written nothing in a dry run
 */
record Incoming(ReadStage stage, ReadPlan plan, Optional<WrittenRows> written) {
  record WrittenRows(DataFileFactory factory, List<DataFile> files) {}

  /** Whether the source cannot be read again. */
  boolean isStandardInput() {
    return plan.ranges().stream().anyMatch(range -> range.file().isStandardInput());
  }

  /** What a merge of them would count, leaving aside the stored rows that are {@code gone}. */
  Merge.MergeOutcome rehearse(
      SparkSession spark, MergeRule rule, Optional<TableVersion> base, List<RowDeletion> gone) {
    if (written.isEmpty()) {
      return MergeDryRun.run(
          spark,
          rule,
          stage.schema(),
          base,
          gone,
          isStandardInput() ? List.of() : plan.tasks(),
          stage::feed);
    }
    Schema keys = stage.schema().select(rule.keyColumns());
    TableReader reader = new TableReader(written.get().factory().table(), keys);
    return MergeDryRun.run(
        spark,
        rule,
        keys,
        base,
        gone,
        written.get().files(),
        (file, consumer) -> {
          try (CloseableIterable<InternalRow> rows = reader.readWritten(file)) {
            for (InternalRow row : rows) {
              consumer.accept(row);
            }
          }
        });
  }
}
