package io.docberg.table.ledger;

import io.docberg.table.LoadEntry;
import io.docberg.table.TableVersion;
import io.docberg.table.commit.CommitAttempt;
import io.docberg.table.commit.Committer;
import io.docberg.table.commit.Proposal;
import io.docberg.table.io.Change;
import io.docberg.table.rules.StoredKeys;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateStatistics;

/**
 * Frees a ledger of what it knows about documents, which is the keys in the paths of drift. Its
 * loads, files and settings stay.
 */
public final class LedgerRewrite {
  private LedgerRewrite() {}

  /**
   * An empty snapshot with one segment that has the whole ledger. It has no {@link Ledger#paths},
   * so the next load that looks for drift takes them from the table.
   *
   * @param edit changes the receipt of each load
   */
  public static Proposal propose(
      Committer committer, CommitAttempt attempt, UnaryOperator<Map<String, Object>> edit) {
    Ledger ledger = Ledger.whatIsLeftOf(attempt.base());
    List<LoadEntry> loads =
        ledger.loads().stream()
            .map(
                load ->
                    new LoadEntry(
                        load.time(), edit.apply(load.receipt()), load.restarts(), load.files()))
            .toList();
    if (loads.isEmpty()) {
      return new Proposal(Change.NONE, false, Map.of());
    }
    String location = committer.newLedgerLocation();
    return new Proposal(
        Change.NONE,
        false,
        Map.of(StoredKeys.LEDGER, location),
        snapshot -> {
          Segment.Header header =
              new Segment.Header(
                  snapshot.snapshotId(),
                  snapshot.sequenceNumber(),
                  snapshot.timestampMillis(),
                  attempt.branch(),
                  ledger.settings(),
                  loads.size(),
                  loads.stream().anyMatch(LoadEntry::restarts),
                  List.of());
          Table pending = attempt.table();
          pending
              .updateStatistics()
              .setStatistics(Segment.write(pending.io(), location, header, loads, Optional.empty()))
              .commit();
          pending.updateProperties().set(StoredKeys.LEDGER, location).commit();
        });
  }

  /**
   * Deletes the segments that no snapshot needs, and gives their number. The files go first, since
   * nothing would lead to one that the commit had left behind.
   */
  public static int dropUnneededSegments(Table table) {
    SegmentRegistry registry = new SegmentRegistry(new TableVersion(table));
    UpdateStatistics update = table.updateStatistics();
    registry.retire(update, List.of());
    Set<String> unneeded = new HashSet<>(registry.locations().values());
    update.apply().forEach(kept -> unneeded.remove(kept.path()));
    if (!unneeded.isEmpty()) {
      unneeded.forEach(table.io()::deleteFile);
      update.commit();
    }
    return unneeded.size();
  }
}
