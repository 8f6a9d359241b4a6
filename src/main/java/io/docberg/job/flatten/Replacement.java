package io.docberg.job.flatten;

import io.docberg.error.DocbergException;
import io.docberg.json.shape.FlatPlan;
import io.docberg.json.shape.FlatTable;
import io.docberg.layout.flat.FlatFamily;
import io.docberg.layout.flat.FlatSchema;
import io.docberg.table.TableName;
import io.docberg.table.commit.Committer;
import io.docberg.table.commit.Proposal;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.io.Change;
import io.docberg.table.io.DataFileFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;

/**
 * Replaces a family's tables with those of a plan. Nothing is committed until all files are
 * written, and closing deletes those that were not committed.
 */
final class Replacement implements AutoCloseable {
  private static final String RUN_ID = "docberg.flatten_id";

  private final FlatFamily family;
  private final FlatPlan plan;
  private final Consumer<String> warnings;
  private final String runId = UUID.randomUUID().toString();
  private final List<Committer> members = new ArrayList<>();

  Replacement(FlatFamily family, FlatPlan plan, Consumer<String> warnings) {
    this.family = family;
    this.plan = plan;
    this.warnings = warnings;
  }

  /** Prepares every table, and tells where its files go. */
  List<DataFileFactory> open(Table source) {
    plan.tables().forEach(table -> family.requireFree(family.nameOf(table)));
    Map<String, String> properties = FlatSchema.properties(plan);
    for (FlatTable table : plan.tables()) {
      TableName name = family.nameOf(table);
      TableDefinition definition = definition(table, properties).asSecretAs(source);
      Committer committer =
          new Committer(family.catalogs(), name, Optional.empty(), definition, warnings);
      members.add(committer);
      if (!committer.branch().equals(SnapshotRef.MAIN_BRANCH)) {
        throw DocbergException.usage(
            "Cannot flatten into a branch of %s: its columns may change, and all branches share them. Unset spark.wap.branch, or flatten into other tables.",
            name);
      }
    }
    return members.stream().map(Committer::files).toList();
  }

  private TableDefinition definition(FlatTable table, Map<String, String> writing) {
    Schema schema = FlatSchema.of(table);
    // Only the first column, which every flat table has: a commit would add the others by name.
    return new TableDefinition(
            new Schema(schema.columns().get(0)), family.marks(family.nameOf(table)))
        .altering(
            pending -> {
              FlatSchema.reshape(pending, schema);
              UpdateProperties update = pending.updateProperties();
              writing.forEach(update::set);
              update.commit();
            });
  }

  /**
   * Commits each table's files, the root's last, and drops the tables that no longer apply.
   *
   * @param files by the table's number in the plan
   * @return nothing if another writer has changed a table so that its files no longer fit
   */
  Optional<List<FlatReceipt>> commit(List<List<DataFile>> files) {
    Deque<FlatReceipt> receipts = new ArrayDeque<>();
    try {
      for (int number = members.size() - 1; number >= 0; number--) {
        Optional<FlatReceipt> receipt = commit(number, files.get(number));
        if (receipt.isEmpty()) {
          return Optional.empty();
        }
        receipts.addFirst(receipt.get());
      }
    } catch (RuntimeException e) {
      throw DocbergException.explain("commit the tables of " + family.root(), e)
          .followedBy(
              "%d of %d tables were replaced. Run it again to bring them in step."
                  .formatted(receipts.size(), members.size()));
    }
    family
        .dropAllBut(receipts.stream().map(FlatReceipt::table).collect(Collectors.toSet()))
        .forEach(name -> warnings.accept("Dropped " + name + ", which no longer applies."));
    return Optional.of(List.copyOf(receipts));
  }

  private Optional<FlatReceipt> commit(int number, List<DataFile> files) {
    FlatTable table = plan.tables().get(number);
    TableName name = family.nameOf(table);
    Proposal proposal = new Proposal(Change.adding(files), true, Map.of(RUN_ID, runId));
    try {
      return members
          .get(number)
          .commit(attempt -> Optional.of(proposal))
          .map(
              snapshot ->
                  new FlatReceipt(
                      name,
                      table.path(),
                      snapshot,
                      table.columns().size(),
                      files.stream().mapToLong(DataFile::recordCount).sum()));
    } catch (Committer.UnknownOutcome e) {
      throw e.explain(name, "It is not counted below.");
    }
  }

  @Override
  public void close() {
    members.forEach(Committer::close);
  }
}
