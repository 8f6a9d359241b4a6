package io.docberg.table.commit;

import io.docberg.table.io.Change;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;

/**
 * What a write wants of one snapshot.
 *
 * @param replacesAll whether the snapshot keeps none of the files before it
 * @param companion adds to the pending table what is to commit with the snapshot
 */
public record Proposal(
    Change change, boolean replacesAll, Map<String, String> summary, Consumer<Snapshot> companion) {
  public Proposal(Change change, boolean replacesAll, Map<String, String> summary) {
    this(change, replacesAll, summary, snapshot -> {});
  }
}
