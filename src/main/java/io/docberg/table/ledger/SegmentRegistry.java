package io.docberg.table.ledger;

import io.docberg.table.TableVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateStatistics;
import org.apache.iceberg.io.FileIO;

/**
 * The segments that a table's metadata names, which is what makes other engines' orphan removal
 * spare them. Each stands among the statistics files under its snapshot's id, negated. No snapshot
 * has that id, so neither expiry nor ANALYZE takes the entry away, and no planner reads the file.
 */
final class SegmentRegistry {
  private final TableVersion table;
  private final Map<Long, String> locations = new HashMap<>();

  SegmentRegistry(TableVersion table) {
    this.table = table;
    for (StatisticsFile file : table.metadata().statisticsFiles()) {
      if (file.snapshotId() < 0 && file.path().contains("/_ledger/")) {
        locations.put(keyOf(file.snapshotId()), file.path());
      }
    }
  }

  static long keyOf(long snapshotId) {
    return -snapshotId;
  }

  /** The segments' locations, by the snapshots that they were written with. */
  Map<Long, String> locations() {
    return locations;
  }

  /**
   * A segment after those before it. The metadata knows best where each is, should it have moved.
   */
  List<Segment> chain(String newest) {
    Segment last = Segment.open(table.table().io(), newest);
    List<Segment> chain = new ArrayList<>();
    for (Segment.Link link : last.header().earlier()) {
      chain.add(
          Segment.open(last.io(), locations.getOrDefault(link.snapshotId(), link.location())));
    }
    chain.add(last);
    return chain;
  }

  /**
   * Takes out the segments that no snapshot can need any more. The committer deletes their files.
   */
  void retire(UpdateStatistics update, List<Segment> inUse) {
    TableMetadata metadata = table.metadata();
    Set<Long> unneeded = new HashSet<>(locations.keySet());
    metadata.snapshots().forEach(snapshot -> unneeded.remove(snapshot.snapshotId()));
    inUse.forEach(segment -> unneeded.remove(segment.header().snapshotId()));
    if (unneeded.isEmpty() || !metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
      return;
    }
    // A snapshot's segments are its own and some of its parent's, so only the oldest need a look.
    for (Snapshot snapshot : metadata.snapshots()) {
      if (snapshot.parentId() != null && metadata.snapshot(snapshot.parentId()) == null) {
        for (String location : LastLoad.candidates(table, this, snapshot)) {
          unneeded.removeAll(linksOf(location));
        }
      }
    }
    unneeded.forEach(snapshotId -> update.removeStatistics(keyOf(snapshotId)));
  }

  private List<Long> linksOf(String location) {
    return header(location).stream()
        .flatMap(
            header ->
                Stream.concat(
                    Stream.of(header.snapshotId()),
                    header.earlier().stream().map(Segment.Link::snapshotId)))
        .toList();
  }

  /** Nothing for a segment that is of version 1, or has been deleted. */
  Optional<Segment.Header> header(String location) {
    FileIO io = table.table().io();
    return VersionOneLedger.isAt(location) || !io.newInputFile(location).exists()
        ? Optional.empty()
        : Optional.of(Segment.open(io, location).header());
  }
}
