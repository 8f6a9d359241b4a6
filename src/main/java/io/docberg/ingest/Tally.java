package io.docberg.ingest;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.ingest.TaskReport.RangeReport;
import io.docberg.ingest.TaskReport.Sample;
import io.docberg.json.frame.RejectSink;
import io.docberg.source.SourceFile;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.ReadPlan;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.WaitingRows;
import io.docberg.transform.Observations;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;
import org.apache.iceberg.DataFile;
import org.apache.spark.sql.SparkSession;

/**
 * The tasks' reports, put together in source order and checked against the files' checksums. The
 * failure for a damaged file has those for any others as suppressed ones.
 */
public final class Tally {
  /** Where a range begins: after so many of its file's records and decompressed bytes. */
  record Origin(SourceFile file, long records, long bytes) implements Serializable {}

  private final List<TaskReport> reports;
  private final List<Origin> origins = new ArrayList<>();

  public Tally(ReadPlan plan, List<TaskReport> reports) {
    this.reports = reports;
    List<DocbergException> damage = all(TaskReport::damage);
    if (!damage.isEmpty()) {
      damage.stream().skip(1).forEach(damage.get(0)::addSuppressed);
      throw damage.get(0);
    }
    List<RangeReport> ranges = all(TaskReport::ranges);
    plan.verify(ranges.stream().map(RangeReport::proof).toList());
    long records = 0;
    long bytes = 0;
    for (FileRange range : plan.ranges()) {
      Origin origin =
          new Origin(range.file(), range.isFirst() ? 0 : records, range.isFirst() ? 0 : bytes);
      origins.add(origin);
      records = origin.records() + ranges.get(range.index()).records();
      bytes = origin.bytes() + ranges.get(range.index()).length();
    }
  }

  /** One of the reports' lists, from all of them. */
  <T> List<T> all(Function<TaskReport, List<T>> list) {
    return reports.stream().map(list).flatMap(List::stream).toList();
  }

  /** The files that have records, and no good one. */
  List<SourceFile> whollyRejected() {
    List<RangeReport> ranges = all(TaskReport::ranges);
    Map<SourceFile, Boolean> files = new LinkedHashMap<>();
    for (int index = 0; index < ranges.size(); index++) {
      RangeReport range = ranges.get(index);
      if (range.records() > 0) {
        files.merge(
            origins.get(index).file(), range.rejected() == range.records(), Boolean::logicalAnd);
      }
    }
    return files.keySet().stream().filter(files::get).toList();
  }

  /** By range index. */
  List<Origin> origins() {
    return origins;
  }

  public long records() {
    return reports.stream().mapToLong(TaskReport::records).sum();
  }

  public long rows() {
    return reports.stream().mapToLong(TaskReport::rows).sum();
  }

  /** The records that came to no row although they were good. */
  long superseded() {
    return reports.stream().mapToLong(TaskReport::superseded).sum();
  }

  long filtered() {
    return reports.stream().mapToLong(TaskReport::filtered).sum();
  }

  Observations observations() {
    return Observations.sum(reports.stream().map(TaskReport::observations).toList());
  }

  public long rejected() {
    return reports.stream().mapToLong(TaskReport::rejected).sum();
  }

  /** The files of all rows, once those that wait for their partitions are written too. */
  List<DataFile> dataFiles(SparkSession spark, DataFileFactory files) {
    return ListUtils.union(
        all(TaskReport::dataFiles), WaitingRows.writeAll(spark, files, all(TaskReport::waiting)));
  }

  Map<String, Long> misfits() {
    Map<String, Long> counts = new TreeMap<>();
    reports.forEach(
        task -> task.misfits().forEach((column, n) -> counts.merge(column, n, Long::sum)));
    return counts;
  }

  List<Message> warnings() {
    Map<Message, Long> counts = new LinkedHashMap<>();
    reports.forEach(task -> task.warnings().forEach((text, n) -> counts.merge(text, n, Long::sum)));
    List<Message> warnings = new ArrayList<>();
    counts.forEach(
        (text, count) ->
            warnings.add(count <= 1 ? text : Message.of("%s (%,d times)", text, count)));
    return warnings;
  }

  /** The first few rejects, each on an indented line of its own. */
  public Message firstRejects() {
    return RejectSamples.first(all(TaskReport::firstRejects).stream().map(this::describe));
  }

  private Message describe(Sample reject) {
    Origin origin = origins.get(reject.range());
    return RejectSamples.line(
        origin.file(),
        reject.member(),
        origin.records() + reject.record(),
        reject.offset() == RejectSink.NO_OFFSET
            ? RejectSink.NO_OFFSET
            : origin.bytes() + reject.offset(),
        reject.reason());
  }
}
