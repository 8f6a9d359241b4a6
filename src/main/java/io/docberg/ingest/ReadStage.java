package io.docberg.ingest;

import io.docberg.error.DocbergException;
import io.docberg.layout.RowSource;
import io.docberg.source.Storage;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.ReadPlan;
import io.docberg.spark.Tasks;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.merge.MergeDryRun.RowConsumer;
import io.docberg.table.merge.MergeRule;
import io.docberg.table.merge.RowCondition;
import io.docberg.table.merge.RowKeys;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The one Spark stage of a load: each task decompresses, frames, normalizes and writes its ranges.
 *
 * @param merge the rule of a merge, whose keys may not be null
 * @param condition what every row must match
 */
record ReadStage(
    Storage storage,
    RowSource source,
    Schema schema,
    @Nullable MergeRule merge,
    @Nullable RowCondition condition,
    @Nullable LineageStamp lineage,
    FailurePolicy failurePolicy)
    implements Serializable {

  /** Reads every range into files, which no table has yet. */
  Tally write(
      SparkSession spark, ReadProgress progress, DataFileFactory files, boolean marksAbsent) {
    boolean spareCore = progress.plan().hasSpareCore();
    return run(
        spark, progress, meter -> new TaskSink(keys(), meter, files, marksAbsent, spareCore));
  }

  /** Reads every range and writes nothing. */
  Tally count(SparkSession spark, ReadProgress progress) {
    return run(spark, progress, meter -> new TaskSink(keys(), meter, row -> {}));
  }

  /** Within a task, hands the rows of its ranges to a consumer. */
  TaskReport feed(List<FileRange> task, RowConsumer rows) throws IOException {
    return read(task, new TaskSink(keys(), new ReadProgress.Meter("", 0), rows));
  }

  /** A record's number depends on the earlier ranges of its file, so those are counted first. */
  Map<Integer, Long> recordsBefore(SparkSession spark, ReadPlan plan) {
    List<FileRange> ranges = plan.ranges();
    List<FileRange> followed =
        ranges.stream()
            .filter(range -> !range.isFirst())
            .map(range -> ranges.get(range.index() - 1))
            .toList();
    List<Long> counts =
        Tasks.map(spark, followed, range -> feed(List.of(range), row -> {}).records());
    Map<Integer, Long> before = new HashMap<>();
    for (int index = 0; index < counts.size(); index++) {
      int range = followed.get(index).index();
      before.put(range + 1, before.getOrDefault(range, 0L) + counts.get(index));
    }
    return before;
  }

  private Tally run(
      SparkSession spark, ReadProgress progress, Tasks.Work<ReadProgress.Meter, TaskSink> sinks) {
    return progress.follow(
        spark,
        id ->
            task ->
                read(
                    task,
                    sinks
                        .run(new ReadProgress.Meter(id, TaskContext.getPartitionId()))
                        .seeking(failurePolicy)));
  }

  private TaskReport read(List<FileRange> task, TaskSink sink) throws IOException {
    try (sink;
        Storage own = storage) {
      return readOnce(
          task,
          ranges ->
              sink.stamping(lineage)
                  .allowing(condition == null ? row -> true : condition.on(schema))
                  .readAll(ranges, own, source));
    }
  }

  /**
   * Does a task's reading, which is not tried again if it is of standard input: a second attempt
   * would find only what the first had left, and take that for all.
   */
  static <R> R readOnce(List<FileRange> task, Tasks.Work<List<FileRange>, R> reading)
      throws IOException {
    if (task.stream().noneMatch(range -> range.file().isStandardInput())) {
      return reading.run(task);
    }
    try {
      if (TaskContext.get().attemptNumber() > 0) {
        throw new IOException("its task failed, and it cannot be read twice");
      }
      return reading.run(task);
    } catch (IOException | RuntimeException e) {
      throw Tasks.withoutRetry(DocbergException.explain("load standard input", e));
    }
  }

  private Optional<RowKeys> keys() {
    return Optional.ofNullable(merge).map(rule -> new RowKeys(rule, schema));
  }
}
