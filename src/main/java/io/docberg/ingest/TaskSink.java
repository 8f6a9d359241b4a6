package io.docberg.ingest;

import static org.apache.iceberg.types.Types.NestedField.required;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.ingest.TaskReport.RangeReport;
import io.docberg.ingest.TaskReport.Sample;
import io.docberg.json.InvalidRecord;
import io.docberg.json.normalize.Document;
import io.docberg.json.shape.PathKinds;
import io.docberg.layout.RowSink;
import io.docberg.layout.RowSource;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.OpenRange;
import io.docberg.spark.Tasks;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.TableWriter;
import io.docberg.table.merge.MergeDryRun.RowConsumer;
import io.docberg.table.merge.RowKeys;
import io.docberg.transform.Observations;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Counts and writes what one task reads. In a dry run it only counts. */
sealed class TaskSink implements RowSink, Closeable permits FolderSink {
  /** Rejects before their numbers are known, which depend on the ranges that other tasks read. */
  static final Schema PENDING_REJECTS =
      new Schema(
          required(1, "range", Types.IntegerType.get()),
          required(2, "record", Types.LongType.get()),
          required(3, "offset", Types.LongType.get()),
          required(4, "reason", Types.StringType.get()),
          required(5, "raw", Types.BinaryType.get()),
          required(6, "member", Types.StringType.get()));

  private static final int MOST_WARNINGS = 20;

  private final Optional<RowKeys> keys;
  private @Nullable LineageStamp lineage;
  private final Map<String, Long> misfits = new HashMap<>();
  private UTF8String file = UTF8String.EMPTY_UTF8;
  private long recordsBefore;
  private long passed;
  private long filtered;
  private final Observations observations = new Observations();
  private Predicate<InternalRow> allowed = row -> true;
  private PathKinds.@Nullable Gatherer paths;
  private boolean outlivesDamage;
  private final List<DocbergException> damage = new ArrayList<>();
  private final boolean marksAbsent;
  private final @Nullable TableWriter rowWriter;
  private final @Nullable TableWriter rejectWriter;
  private final RowConsumer output;
  private final ReadProgress.Meter meter;
  private final List<RangeReport> ranges = new ArrayList<>();
  private final List<Sample> samples = new ArrayList<>();
  private final Map<Message, Long> warnings = new LinkedHashMap<>();
  protected int range;
  protected long recordsInRange;
  protected String member = "";
  protected long recordsBeforeMember;
  private long rows;
  private long openParts;
  private long rejected;

  /** A sink that writes files; {@code marksAbsent} adds the column of a merge's scratch files. */
  TaskSink(
      Optional<RowKeys> keys,
      ReadProgress.Meter meter,
      DataFileFactory files,
      boolean marksAbsent,
      boolean spareCore)
      throws IOException {
    this.keys = keys;
    this.meter = meter;

    this.marksAbsent = marksAbsent;
    this.rowWriter = new TableWriter(files, spareCore, TaskContext.get().numPartitions());
    this.rejectWriter = new TableWriter(files.scratch(PENDING_REJECTS));
    this.output = rowWriter::write;
  }

  /** A sink that writes nothing. */
  TaskSink(Optional<RowKeys> keys, ReadProgress.Meter meter, RowConsumer output) {
    this.keys = keys;
    this.meter = meter;

    this.marksAbsent = false;
    this.rowWriter = null;
    this.rejectWriter = null;
    this.output = output;
  }

  TaskSink stamping(@Nullable LineageStamp stamp) {
    lineage = stamp;
    return this;
  }

  /** Makes a row that fails this test fail the load. */
  TaskSink allowing(Predicate<InternalRow> test) {
    allowed = test;
    return this;
  }

  /** Gathers the documents' paths, and goes on to find all damaged files, if these are sought. */
  TaskSink seeking(FailurePolicy failurePolicy) {
    paths = failurePolicy.drift() == FailurePolicy.OnDrift.IGNORE ? null : new PathKinds.Gatherer();
    outlivesDamage = failurePolicy.damaged() == FailurePolicy.DamagedFiles.SKIP;
    return this;
  }

  TaskReport readAll(List<FileRange> task, Storage storage, RowSource source) throws IOException {
    RowSource.RangeReader reader = source.open(this);
    for (FileRange next : task) {
      try {
        read(next, storage, reader);
      } catch (RuntimeException e) {
        damage.add(
            DocbergException.find(e)
                .filter(failure -> outlivesDamage && failure.damagedName().isPresent())
                .orElseThrow(() -> e)
                .withoutCauses());
        reader = source.open(this);
      }
    }
    return new TaskReport(
        ranges,
        rows,
        rejected,
        passed,
        filtered,
        observations,
        rowWriter == null ? List.of() : rowWriter.handOver(),
        rowWriter == null ? List.of() : rowWriter.finish(),
        rejectWriter == null ? List.of() : rejectWriter.finish(),
        samples,
        warnings,
        misfits,
        paths == null ? List.of() : List.of(paths.paths()),
        damage);
  }

  private void read(FileRange next, Storage storage, RowSource.RangeReader reader)
      throws IOException {
    range = next.index();
    recordsInRange = 0;
    recordsBefore = lineage == null ? 0 : lineage.recordsBefore().getOrDefault(range, 0L);
    long rejectedBefore = rejected;
    try (OpenRange open = new OpenRange(next, storage, this::passed)) {
      while (open.nextMember()) {
        member = open.member();
        file =
            UTF8String.fromString(
                next.file().isStandardInput() ? SourceFile.nameOf("stdin", member) : open.origin());
        recordsBeforeMember = recordsInRange;
        reader.read(open);
      }
      open.leftOut().map(Message::of).ifPresent(this::warn);
      ranges.add(
          new RangeReport(recordsInRange, rejected - rejectedBefore, open.length(), open.finish()));
    }
  }

  @Override
  public void noteDocument(Document document) {
    if (paths != null) {
      paths.add(document.bytes(), document.length());
    }
  }

  @Override
  public void row(InternalRow row, BitSet absent) throws IOException, InvalidRecord {
    if (lineage != null) {
      lineage.apply(row, absent, file, recordsBefore + recordsInRange - recordsBeforeMember + 1);
    }
    if (!allowed.test(row)) {
      throw DocbergException.data(
          "Cannot load %s: it has a record that does not match %s, which the next such overwrite would not replace. Leave it out, or widen the predicate.",
          file, Message.option("where"));
    }
    if (keys.isPresent()) {
      Optional<String> column = keys.get().nullColumn(row);
      if (column.isPresent()) {
        throw new InvalidRecord("the id column " + column.get() + " is missing or null");
      }
    }
    part(
        marksAbsent
            ? new JoinedRow(row, new GenericInternalRow(new Object[] {absent.toByteArray()}))
            : row);
    endRecord();
  }

  @Override
  public void part(InternalRow row) throws IOException {
    output.accept(row);
    openParts++;
  }

  @Override
  public void supersede() {
    passed++;
    endRecord();
  }

  @Override
  public void filter() {
    filtered++;
    endRecord();
  }

  @Override
  public Observations observations() {
    return observations;
  }

  @Override
  public void countMisfit(String column) {
    misfits.merge(column, 1L, Long::sum);
  }

  @Override
  public void endRecord() {
    rows += openParts;
    openParts = 0;
    recordsInRange++;
    if (meter.addRecord()) {
      Tasks.stopIfCancelled();
    }
  }

  @Override
  public void reject(long offset, Message reason, byte[] raw) throws IOException {
    long number = recordsInRange - recordsBeforeMember + 1;
    if (rowWriter != null && rejectWriter != null) {
      rowWriter.withdraw(openParts);
      Object[] fields = {
        range,
        number,
        offset,
        UTF8String.fromString(reason.toString()),
        raw,
        UTF8String.fromString(member)
      };
      rejectWriter.write(new GenericInternalRow(fields));
    }
    if (rejected++ < RejectSamples.COUNT) {
      samples.add(new Sample(range, member, number, offset, reason));
    }
    openParts = 0;
    endRecord();
  }

  @Override
  public void warn(Message message) {
    if (warnings.size() < MOST_WARNINGS || warnings.containsKey(message)) {
      warnings.merge(message, 1L, Long::sum);
    }
  }

  @Override
  public void note(Message message) {
    if (warnings.size() < MOST_WARNINGS) {
      warnings.put(message, 0L); // How often it was said is of no interest.
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(rowWriter, rejectWriter);
  }

  private void passed(long storedBytes) {
    meter.addBytes(storedBytes);
    Tasks.stopIfCancelled();
  }
}
