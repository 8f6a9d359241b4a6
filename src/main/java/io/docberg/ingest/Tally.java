package io.docberg.ingest;

import io.docberg.error.Message;
import io.docberg.ingest.TaskReport.RangeReport;
import io.docberg.ingest.TaskReport.Sample;
import io.docberg.json.RejectSink;
import io.docberg.source.FileRange;
import io.docberg.source.ReadPlan;
import io.docberg.source.SourceFile;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.WaitingRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.collections4.ListUtils;
import org.apache.iceberg.DataFile;
import org.apache.spark.sql.SparkSession;

/** The tasks' reports, put together in source order and checked against the files' checksums. */
final class Tally {
  /** Where a range begins: after so many of its file's records and decompressed bytes. */
  record Origin(SourceFile file, long records, long bytes) implements Serializable {}

  private final List<TaskReport> reports;
  private final List<Origin> origins = new ArrayList<>();

  Tally(ReadPlan plan, List<TaskReport> reports) {
    this.reports = reports;
    List<RangeReport> ranges = reports.stream().flatMap(task -> task.ranges().stream()).toList();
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

  List<TaskReport> reports() {
    return reports;
  }

  /** By range index. */
  List<Origin> origins() {
    return origins;
  }

  long records() {
    return reports.stream().mapToLong(TaskReport::records).sum();
  }

  long rows() {
    return reports.stream().mapToLong(TaskReport::rows).sum();
  }

  /** The records that came to no row although they were good. */
  long superseded() {
    return reports.stream().mapToLong(TaskReport::superseded).sum();
  }

  long rejected() {
    return reports.stream().mapToLong(TaskReport::rejected).sum();
  }

  /** The files of all rows, once those that wait for their partitions are written too. */
  List<DataFile> dataFiles(SparkSession spark, DataFileFactory files) {
    return ListUtils.union(
        reports.stream().flatMap(task -> task.dataFiles().stream()).toList(),
        WaitingRows.writeAll(
            spark, files, reports.stream().flatMap(task -> task.waiting().stream()).toList()));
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
            warnings.add(count == 1 ? text : Message.of("%s (%,d times)", text, count)));
    return warnings;
  }

  /** The first few rejects, each on an indented line of its own. */
  Message firstRejects() {
    return RejectSamples.first(
        reports.stream().flatMap(task -> task.firstRejects().stream()).map(this::describe));
  }

  private Message describe(Sample reject) {
    Origin origin = origins.get(reject.range());
    return RejectSamples.line(
        origin.file(),
        origin.records() + reject.record(),
        reject.offset() == RejectSink.NO_OFFSET
            ? RejectSink.NO_OFFSET
            : origin.bytes() + reject.offset(),
        reject.reason());
  }
}
