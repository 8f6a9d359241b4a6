package io.docberg.ingest.read;

import io.docberg.source.range.FileRange;
import io.docberg.source.range.ReadPlan;
import io.docberg.spark.Tasks;
import io.docberg.table.Count;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Numbers records within their files, where a file is read in several ranges. */
final class RecordNumbers {
  private RecordNumbers() {}

  /** By a range's index, how many of its file's records precede it, if any do. */
  static Map<Integer, Long> before(SparkSession spark, ReadPlan plan, ReadStage stage) {
    List<FileRange> ranges = plan.ranges();
    List<FileRange> followed =
        ranges.stream()
            .filter(range -> !range.isFirst())
            .map(range -> ranges.get(range.index() - 1))
            .toList();
    List<Long> counts =
        Tasks.map(
            spark,
            followed,
            range -> stage.feed(List.of(range), row -> {}).counts().get(Count.RECORDS_READ));
    Map<Integer, Long> before = new HashMap<>();
    for (int index = 0; index < counts.size(); index++) {
      int range = followed.get(index).index();
      before.put(range + 1, before.getOrDefault(range, 0L) + counts.get(index));
    }
    return before;
  }
}
