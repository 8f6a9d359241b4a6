package io.docberg.ingest.read;

import io.docberg.source.Storage;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.OpenRange;
import io.docberg.source.range.ReadPlan;
import io.docberg.spark.Tasks;
import java.io.IOException;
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
