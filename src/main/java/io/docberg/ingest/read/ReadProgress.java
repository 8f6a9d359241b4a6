package io.docberg.ingest.read;

import io.docberg.source.range.FileRange;
import io.docberg.source.range.ReadPlan;
import io.docberg.spark.Tasks;
import io.docberg.table.Count;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Follows a read on the driver. Tasks in the driver's own process, as in local mode, are seen as
 * they go, and tasks elsewhere when they end.
 */
final class ReadProgress implements Tasks.Watcher<ReadStage.TaskResult<?>>, AutoCloseable {
  /** Each task's bytes and records, in turn, by the id of their read. */
  private static final Map<String, AtomicLongArray> RUNNING = new ConcurrentHashMap<>();

  private final String id = UUID.randomUUID().toString();
  private final ReadPlan plan;
  private final ReadListener reporter;
  private final String subject;
  private final long totalBytes;
  private final AtomicLongArray counts;

  ReadProgress(ReadPlan plan, ReadListener reporter, String subject) {
    this.plan = plan;
    this.reporter = reporter;
    this.subject = subject;
    this.totalBytes = storedBytes(plan.ranges());
    this.counts = new AtomicLongArray(2 * plan.tasks().size());
    RUNNING.put(id, counts);
  }

  /** What a {@link Meter} needs to find this. */
  String id() {
    return id;
  }

  @Override
  public void close() {
    RUNNING.remove(id);
    reporter.finished(subject);
  }

  @Override
  public void taskEnded(int index, ReadStage.TaskResult<?> result) {
    counts.accumulateAndGet(2 * index, storedBytes(plan.tasks().get(index)), Math::max);
    counts.set(2 * index + 1, result.report().counts().get(Count.RECORDS_READ));
  }

  @Override
  public void tick() {
    long bytes = 0;
    long records = 0;
    for (int index = 0; index < counts.length(); index += 2) {
      bytes += counts.get(index);
      records += counts.get(index + 1);
    }
    reporter.progress(subject, bytes, totalBytes, records);
  }

  private static long storedBytes(List<FileRange> ranges) {
    return ranges.stream().mapToLong(FileRange::length).sum();
  }

  /** One attempt's share of the counts. */
  static final class Meter {
    private static final int RECORDS_BETWEEN_UPDATES = 1024;

    private final AtomicLongArray counts;
    private final int slot;
    private long bytes;
    private long records;

    Meter(String readId, int task) {
      AtomicLongArray shared = RUNNING.get(readId);
      this.counts = shared == null ? new AtomicLongArray(2) : shared;
      this.slot = shared == null ? 0 : 2 * task;
    }

    void addBytes(long count) {
      bytes += count;
      counts.lazySet(slot, bytes);
    }

    /** Counts a record, and gives true once in a while. */
    boolean addRecord() {
      if (++records % RECORDS_BETWEEN_UPDATES != 0) {
        return false;
      }
      counts.lazySet(slot + 1, records);
      return true;
    }
  }
}
