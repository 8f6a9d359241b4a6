package io.docberg.table.ledger;

import io.docberg.table.TableVersion;
import io.docberg.table.io.TableReader;
import io.docberg.table.rules.StoredKeys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The newest load among a snapshot and its ancestors.
 *
 * <p>A load marks its snapshot's summary, and registers its segment under that snapshot's id, which
 * a child still names after the snapshot has expired. Ancestors in between that have expired too
 * are found in the table's earlier metadata files. Where that trail runs out, Iceberg no longer
 * knows what came before, and the load is inferred.
 *
 * @param location its segment; nothing if there was no load
 * @param marks where version 1 keeps the table's settings
 * @param emptiedSince whether the table had no rows at some point after it
 * @param certain false where a rollback that has left no trace may have undone it
 */
record LastLoad(
    Optional<String> location, Map<String, String> marks, boolean emptiedSince, boolean certain) {
  private static final LastLoad NONE = new LastLoad(Optional.empty(), Map.of(), false, true);

  /**
   * How far the ancestors can be followed: to a load or the first snapshot, or just to the oldest.
   */
  private record Trail(Optional<LastLoad> end, Snapshot oldest, boolean emptied) {}

  static LastLoad of(TableVersion table, SegmentRegistry registry) {
    Optional<Snapshot> head = table.snapshot();
    if (head.isEmpty()
        || (registry.locations().isEmpty()
            && !table.metadata().properties().containsKey(StoredKeys.LEDGER))) {
      return NONE;
    }
    Trail trail = follow(table, registry, head.get());
    return trail.end().orElseGet(() -> infer(table, registry, trail));
  }

  /** The segments that may be the newest of a snapshot. */
  static List<String> candidates(TableVersion table, SegmentRegistry registry, Snapshot snapshot) {
    Trail trail = follow(table, registry, snapshot);
    return trail.end().isPresent()
        ? trail.end().get().location().stream().toList()
        : List.copyOf(olderThan(trail.oldest(), table, registry).values());
  }

  private static Trail follow(TableVersion table, SegmentRegistry registry, Snapshot head) {
    TableMetadata metadata = table.metadata();
    boolean emptied = false;
    for (Snapshot snapshot = head; ; ) {
      Map<String, String> summary = summary(snapshot);
      if (summary.containsKey(StoredKeys.LEDGER)) {
        String location =
            registry
                .locations()
                .getOrDefault(snapshot.snapshotId(), summary.get(StoredKeys.LEDGER));
        LastLoad last = new LastLoad(Optional.of(location), summary, emptied, true);
        return new Trail(Optional.of(last), snapshot, emptied);
      }
      emptied |= total(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP) == 0;
      Long parent = snapshot.parentId();
      if (parent == null) {
        return new Trail(Optional.of(NONE), snapshot, emptied);
      }
      Optional<String> registered = Optional.ofNullable(registry.locations().get(parent));
      if (registered.isPresent()) {
        return new Trail(
            Optional.of(new LastLoad(registered, Map.of(), emptied, true)), snapshot, emptied);
      }
      Optional<TableMetadata> holder = holderOf(parent, metadata, table);
      if (holder.isEmpty()) {
        return new Trail(Optional.empty(), snapshot, emptied);
      }
      metadata = holder.get();
      snapshot = metadata.snapshot(parent);
    }
  }

  /**
   * The newest load that came before the trail's end and either was made on this branch or has left
   * its sequence number on one of the table's files, which proves it.
   */
  private static LastLoad infer(TableVersion table, SegmentRegistry registry, Trail trail) {
    Set<Long> sequences =
        table.files().stream()
            .map(task -> task.file().dataSequenceNumber())
            .collect(Collectors.toSet());
    boolean newest = true;
    for (Map.Entry<Segment.Header, String> older :
        olderThan(trail.oldest(), table, registry).entrySet()) {
      Segment.Header load = older.getKey();
      boolean proved = load.sequence() > 0 && sequences.contains(load.sequence());
      if (proved || List.of(SnapshotRef.MAIN_BRANCH, table.branch()).contains(load.branch())) {
        return new LastLoad(
            Optional.of(older.getValue()), Map.of(), trail.emptied(), proved && newest);
      }
      newest = false;
    }
    // The property names main's latest load, which alone is left of version 1 or of a lost record.
    Map<String, String> properties = table.metadata().properties();
    Optional<String> latest =
        Optional.ofNullable(properties.get(StoredKeys.LEDGER))
            .filter(
                location -> VersionOneLedger.isAt(location) || registry.header(location).isEmpty());
    return new LastLoad(latest, properties, trail.emptied(), newest);
  }

  /** The segments that were written before a snapshot, newest first. */
  private static SortedMap<Segment.Header, String> olderThan(
      Snapshot bound, TableVersion table, SegmentRegistry registry) {
    SortedMap<Segment.Header, String> older =
        new TreeMap<>(
            Comparator.comparing(Segment.Header::sequence)
                .thenComparing(Segment.Header::millis)
                .reversed());
    List<String> locations = new ArrayList<>();
    for (Map.Entry<Long, String> segment : registry.locations().entrySet()) {
      Snapshot kept = table.metadata().snapshot(segment.getKey());
      if (kept == null || precedes(kept.sequenceNumber(), kept.timestampMillis(), bound)) {
        locations.add(segment.getValue());
      }
    }
    if (registry.locations().isEmpty()) {
      Optional.ofNullable(table.metadata().properties().get(StoredKeys.LEDGER))
          .ifPresent(locations::add);
    }
    for (String location : locations) {
      registry
          .header(location)
          .filter(header -> precedes(header.sequence(), header.millis(), bound))
          .ifPresent(header -> older.put(header, location));
    }
    return older;
  }

  /** In Iceberg's format 1, every sequence number is 0. */
  private static boolean precedes(long sequence, long millis, Snapshot bound) {
    return bound.sequenceNumber() > 0
        ? sequence < bound.sequenceNumber()
        : sequence == 0 && millis <= bound.timestampMillis();
  }

  /** Whether no row is left, also where delete files hide them all. */
  static boolean isEmpty(TableVersion table) {
    Snapshot snapshot = table.snapshot().orElseThrow();
    if (total(snapshot, SnapshotSummary.TOTAL_EQ_DELETES_PROP) == 0
        && total(snapshot, SnapshotSummary.TOTAL_POS_DELETES_PROP)
            < total(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP)) {
      return false;
    }
    TableReader reader = new TableReader(table.table(), new Schema(MetadataColumns.ROW_POSITION));
    for (FileScanTask file : table.files()) {
      try (CloseableIterator<?> rows = reader.read(file).iterator()) {
        if (rows.hasNext()) {
          return false;
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return true;
  }

  /** The newest metadata, from {@code start} back, that still has a snapshot. */
  private static Optional<TableMetadata> holderOf(
      long snapshotId, TableMetadata start, TableVersion table) {
    TableMetadata metadata = start;
    while (metadata.snapshot(snapshotId) == null) {
      List<TableMetadata.MetadataLogEntry> earlier = metadata.previousFiles();
      if (earlier.isEmpty()) {
        return Optional.empty();
      }
      try {
        metadata =
            TableMetadataParser.read(table.table().io(), earlier.get(earlier.size() - 1).file());
      } catch (NotFoundException deleted) {
        return Optional.empty();
      }
    }
    return Optional.of(metadata);
  }

  private static long total(Snapshot snapshot, String key) {
    return PropertyUtil.propertyAsLong(summary(snapshot), key, -1);
  }

  private static Map<String, String> summary(Snapshot snapshot) {
    return snapshot.summary() == null ? Map.of() : snapshot.summary();
  }
}
