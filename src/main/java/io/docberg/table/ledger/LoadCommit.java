package io.docberg.table.ledger;

import io.docberg.table.LoadedFile;
import io.docberg.table.commit.CommitAttempt;
import io.docberg.table.commit.Committer;
import io.docberg.table.commit.Proposal;
import io.docberg.table.io.Change;
import io.docberg.table.rules.CheckedRules;
import io.docberg.table.rules.StoredKeys;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.jspecify.annotations.Nullable;

/**
 * A load's rows, receipt and files, which become part of a table in one commit or not at all.
 *
 * @param receipt the receipt's fields; {@code snapshot_id} is filled in here
 * @param rules what the table is to remember from now on; nothing leaves that as it is
 * @param paths the new {@link Ledger#paths}, which a load that did not look at them makes unknown
 */
public record LoadCommit(
    Change change,
    boolean replacesAll,
    Map<String, Object> receipt,
    List<LoadedFile> files,
    Optional<CheckedRules> rules,
    Optional<String> paths) {
  private static final String SNAPSHOT_ID = "snapshot_id";

  /** A change that is no load, whose snapshot keeps the record as it is. */
  public static LoadCommit carrying(Change change, boolean replacesAll) {
    return new LoadCommit(
        change, replacesAll, Map.of(), List.of(), Optional.empty(), Optional.empty());
  }

  /** The snapshot that this makes on top of an attempt's state and that state's ledger. */
  public Proposal propose(Committer committer, CommitAttempt attempt, Ledger ledger) {
    String segment = committer.newLedgerLocation();
    Map<String, String> summary = new HashMap<>(Map.of(StoredKeys.LEDGER, segment));
    receipt.forEach((key, value) -> summary.put(StoredKeys.PREFIX + key, inSummary(value)));
    summary.remove(StoredKeys.PREFIX + SNAPSHOT_ID);
    summary.values().removeIf(Set.of("{}", "[]")::contains);
    return new Proposal(
        change,
        replacesAll,
        summary,
        snapshot -> {
          ledger.extend(attempt, snapshot, segment, this);
          Table table = attempt.table();
          boolean ofMain =
              attempt.branch().equals(SnapshotRef.MAIN_BRANCH)
                  || !table.properties().containsKey(StoredKeys.LEDGER);
          UpdateProperties update = table.updateProperties();
          if (ofMain) {
            update.set(StoredKeys.LEDGER, segment);
          }
          rules.ifPresent(
              checked -> checked.rules().storeIn(table, update, checked.kind(), ofMain));
          update.commit();
        });
  }

  /** Every metadata file repeats the summary, so a list gives only its length. */
  private static String inSummary(@Nullable Object value) {
    return String.valueOf(value instanceof List<?> list && !list.isEmpty() ? list.size() : value);
  }

  Map<String, Object> receiptOf(Snapshot snapshot) {
    Map<String, Object> complete = new LinkedHashMap<>(receipt);
    complete.put(SNAPSHOT_ID, snapshot.snapshotId());
    return complete;
  }

  Map<String, String> settingsAfter(Ledger ledger) {
    return rules.map(checked -> checked.rules().ofRows(checked.kind())).orElseGet(ledger::settings);
  }
}
