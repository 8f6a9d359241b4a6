package io.docberg.ingest;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.shape.PathKinds;
import io.docberg.layout.Layout;
import io.docberg.layout.Lineage;
import io.docberg.layout.RowSource;
import io.docberg.layout.document.DocumentTable;
import io.docberg.layout.document.MatchingRows;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.range.RangePlanner;
import io.docberg.source.range.ReadPlan;
import io.docberg.table.Action;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.commit.CommitAttempt;
import io.docberg.table.commit.Committer;
import io.docberg.table.commit.DeadRuns;
import io.docberg.table.commit.Proposal;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.io.Change;
import io.docberg.table.ledger.Ledger;
import io.docberg.table.ledger.LoadCommit;
import io.docberg.table.merge.Merge;
import io.docberg.table.merge.MergeRule;
import io.docberg.table.merge.Overwrite;
import io.docberg.table.merge.RowCondition;
import io.docberg.table.rules.CheckedRules;
import io.docberg.table.rules.IdKinds;
import io.docberg.table.rules.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Takes files into a table, exactly once: choose the files, read them into data files, commit the
 * rejects, then publish rows, receipt and the record of the files in one commit.
 *
 * <p>Nothing is locked. If another writer commits first, the data files are published again on top
 * of its state; only if it has loaded some of the same files does the work start over.
 */
public final class Ingestion {
  /**
   * What an ingestion did.
   *
   * @param rows the rows that the good records came to, before any were superseded
   * @param table the table's columns and properties, unless this was a dry run or there is no table
   * @param refusal why the load would fail, if this was a dry run
   */
  public record Outcome(
      LoadCounts counts,
      Optional<Long> snapshotId,
      long rows,
      Optional<Table> table,
      Optional<DocbergException> refusal) {}

  /** The files to read and their layout, as chosen from one state of the table. */
  private record Choice(Ledger ledger, Layout layout, IngestRequest.Chosen selection) {
    List<SourceFile> files() {
      return selection.files();
    }
  }

  private final SparkSession spark;
  private final ReadListener listener;
  private final Storage storage;
  private final IngestRequest request;
  private final Layout.Chooser layouts;
  private final Catalogs catalogs;
  private final TableName table;
  private final Stopwatch stopwatch = new Stopwatch();
  private final DamagedFileLog damage;
  private final DriftCheck drift;
  private final IdCheck ids;
  private String loadId = "";

  public Ingestion(
      SparkSession spark,
      ReadListener listener,
      Storage storage,
      IngestRequest request,
      Layout.Chooser layouts) {
    this.spark = spark;
    this.listener = listener;
    this.storage = storage;
    this.request = request;
    this.layouts = layouts;
    this.catalogs = new Catalogs(spark);
    this.table = request.table();
    this.damage = new DamagedFileLog(catalogs, table, listener);
    this.drift = new DriftCheck(spark, table, request.failurePolicy().drift());
    this.ids = new IdCheck(spark, table);
  }

  /** Runs the request. A failure leaves the table as it was, and says so. */
  public Outcome run() {
    try {
      if (skipsDamage() && request.skipsLoaded()) {
        damage.recall(request.files());
      }
      Outcome outcome = Committer.untilDone(table, this::attemptAnew);
      damage.warn();
      if (!request.dryRun()) {
        damage.keep(loadId, outcome.table());
      }
      return outcome;
    } catch (Committer.UnknownOutcome e) {
      throw e.explain(table, "Look at `docberg history` before you run it again.");
    } catch (RuntimeException e) {
      DocbergException failure = DocbergException.explain("load " + table, e);
      throw failure.fault() == DocbergException.Fault.USAGE
          ? failure
          : failure.followedBy("Table " + table + " is unchanged.");
    }
  }

  private Optional<Outcome> attemptAnew() {
    loadId = UUID.randomUUID().toString();
    Optional<Outcome> outcome = attemptWithSoundFiles();
    if (outcome.isEmpty() && readsStandardInput()) {
      throw DocbergException.other(
          "Cannot load standard input: another writer changed the table meanwhile. Run it again.",
          null);
    }
    return outcome;
  }

  /** A damaged file's first rows lie among those of other files, so the reading starts over. */
  private Optional<Outcome> attemptWithSoundFiles() {
    while (true) {
      try {
        return attempt();
      } catch (DocbergException failure) {
        if (!skipsDamage() || !damage.note(failure, request.files())) {
          throw failure;
        }
      }
    }
  }

  private void requireSound(Tally tally) {
    if (skipsDamage()) {
      DamagedFileLog.blameRejects(tally, request);
    }
  }

  private boolean skipsDamage() {
    return request.failurePolicy().damaged() == FailurePolicy.DamagedFiles.SKIP
        && !readsStandardInput();
  }

  private IngestRequest.Chosen select(Ledger ledger, Layout layout) {
    return request.select(damage.without(request.files()), ledger, layout);
  }

  /** Reads and publishes; gives nothing if another writer has made the reading worthless. */
  private Optional<Outcome> attempt() {
    Optional<Table> existing = catalogs.find(table);
    Optional<TableVersion> version =
        existing.map(found -> catalogs.version(found, request.branch()));
    Ledger ledger = ledgerOf(version);
    damage.refuseLosingRows(request, ledger);
    Layout layout = layouts.choose(existing, ledger, damage.without(request.files()));
    Choice choice = new Choice(ledger, layout, select(ledger, layout));
    ledger.caveat().ifPresent(listener::warn);
    if (!choice.selection().passedOver().isEmpty()) {
      listener.warn(
          Message.of(
              "Left out what has changed since it was loaded into %s: %s.",
              table, FileChoice.describe(choice.selection().passedOver())));
    }
    if (choice.files().isEmpty()) {
      if (existing.isPresent() && !layout.checked().changes().isEmpty()) {
        listener.warn("No file was loaded, so the table's rules stay as they were.");
      }
      existing
          .filter(found -> !request.dryRun())
          .ifPresent(found -> DeadRuns.clear(catalogs, table, found, listener));
      return Optional.of(
          new Outcome(
              counts(choice, Optional.empty(), Merge.MergeOutcome.of(Change.NONE, 0), List.of()),
              Optional.empty(),
              0,
              existing,
              Optional.empty()));
    }
    ReadPlan plan =
        RangePlanner.plan(
            JavaSparkContext.fromSparkContext(spark.sparkContext()),
            storage,
            choice.files(),
            request.policy(layout));
    TableDefinition definition = choice.layout().definition(plan);
    if (request.dryRun()) {
      ReadStage stage =
          stage(
              choice,
              plan,
              definition.schema(),
              existing.map(Table::properties).orElse(definition.properties()));
      return rehearse(choice, plan, stage, version);
    }
    try (Committer committer =
        new Committer(catalogs, table, request.branch(), definition, listener)) {
      return committer.found(existing)
          ? new Landing(choice, plan, committer).commit()
          : Optional.empty();
    }
  }

  /** The files that were read into the table's folder, on their way to its commit. */
  private final class Landing {
    private final Choice choice;
    private final ReadPlan plan;
    private final Committer committer;
    private final ReadStage stage;
    private final Optional<Merge> merge;
    private final Tally tally;
    private final List<DataFile> written;
    private boolean judged;
    private Optional<LoadCounts> proposed = Optional.empty();
    private List<Message> surprises = List.of();

    Landing(Choice choice, ReadPlan plan, Committer committer) {
      this.choice = choice;
      this.plan = plan;
      this.committer = committer;
      this.stage = stage(choice, plan, committer.table().schema(), committer.table().properties());
      this.merge =
          Optional.ofNullable(stage.merge())
              .map(rule -> new Merge(spark, committer, rule, request.replacesAll()));
      this.tally =
          stage.write(
              spark,
              progress(plan),
              merge.map(Merge::staging).orElseGet(committer::files),
              merge.filter(Merge::carriesRows).isPresent());
      requireSound(tally);
      this.written = tally.dataFiles(spark, committer.files());
    }

    Optional<Outcome> commit() {
      Optional<Long> snapshot = committer.commit(this::propose);
      snapshot.ifPresent(committed -> surprises.forEach(listener::warn));
      return snapshot.map(
          id ->
              new Outcome(
                  proposed.orElseThrow(),
                  snapshot,
                  tally.rows(),
                  Optional.of(committer.table()),
                  Optional.empty()));
    }

    private Optional<Proposal> propose(CommitAttempt attempt) {
      boolean moved = !attempt.baseSnapshotId().equals(choice.ledger().snapshotId());
      Ledger ledger = moved ? ledgerOf(attempt.base()) : choice.ledger();
      CheckedRules checked = choice.layout().checked();
      // The masks and the erased ids can change without a snapshot of this branch.
      TableRules now =
          TableRules.read(
              attempt.base().map(base -> base.metadata().properties()).orElse(Map.of()),
              ledger.settings());
      if (!checked.holdFor(now) || !select(ledger, choice.layout()).equals(choice.selection())) {
        return Optional.empty();
      }
      unmatchedMask(checked, tally)
          .ifPresent(
              refusal -> {
                throw refusal;
              });
      Optional<TableVersion> kept = attempt.base().filter(any -> !request.replacesAll());
      Incoming rows =
          new Incoming(
              stage, plan, Optional.of(new Incoming.WrittenRows(committer.files(), written)));
      IdKinds kinds = tally.observations().idKinds();
      Optional<IdKinds> stored = ids.kindsOfRows(rows, kinds, kept, now);
      if (!ids.areApart(rows, kinds, kept, stored)) {
        return Optional.empty();
      }
      DriftCheck.Finding finding = drift.compare(tally, attempt.base(), ledger);
      Optional<DocbergException> drifted = drift.refusal(finding);
      if (!judged) {
        if (refusal(tally).isEmpty() && drifted.isEmpty()) {
          EarlierRejects.mask(catalogs, table, checked, attempt.base(), listener);
        }
        RejectWriter.keep(spark, listener, committer, loadId, tally, ledger, checked.rules());
        Optional<DocbergException> refusal =
            judge(tally, "; they are kept in " + RejectsTable.nameFor(table));
        if (refusal.isPresent()) {
          throw refusal.get();
        }
        judged = true;
      }
      if (drifted.isPresent()) {
        throw drifted.get();
      }
      Merge.MergeOutcome outcome =
          merge
              .map(upsert -> afterMerge(upsert.run(kept, written), attempt.base()))
              .orElseGet(() -> appendOrOverwrite(choice, rows, attempt.base(), ledger));
      proposed = Optional.of(counts(choice, Optional.of(tally), outcome, finding.drift()));
      surprises = new ArrayList<>(surprises(stage.merge(), outcome, moved));
      drift.warning(finding).ifPresent(surprises::add);
      surprises.addAll(checked.changes());
      LoadCommit load =
          new LoadCommit(
              outcome.change(),
              request.replacesAll(),
              request.receipt().apply(proposed.get()),
              FileChoice.recorded(choice.files(), tally.whollyRejected(), ledger),
              Optional.of(checked.withIdKinds(stored.map(kinds::and))),
              finding.paths());
      return Optional.of(load.propose(committer, attempt, ledger));
    }
  }

  private Optional<Outcome> rehearse(
      Choice choice, ReadPlan plan, ReadStage stage, Optional<TableVersion> base) {
    Tally tally = stage.count(spark, progress(plan));
    requireSound(tally);
    Optional<TableVersion> kept = base.filter(any -> !request.replacesAll());
    Incoming rows = new Incoming(stage, plan, Optional.empty());
    IdKinds kinds = tally.observations().idKinds();
    CheckedRules checked = choice.layout().checked();
    if (!ids.areApart(rows, kinds, kept, ids.kindsOfRows(rows, kinds, kept, checked.had()))) {
      return Optional.empty();
    }
    DriftCheck.Finding finding = drift.compare(tally, base, choice.ledger());
    Optional<DocbergException> refusal =
        unmatchedMask(checked, tally).or(() -> judge(tally, "")).or(() -> drift.refusal(finding));
    drift.warning(finding).filter(any -> refusal.isEmpty()).ifPresent(listener::warn);
    MergeRule rule = stage.merge();
    Merge.MergeOutcome outcome = appendOrOverwrite(choice, rows, base, choice.ledger());
    if (rule != null && readsStandardInput()) {
      listener.warn("A dry run of standard input does not count superseded records.");
    } else if (rule != null) {
      outcome = afterMerge(rows.rehearse(spark, rule, kept, List.of()), base);
    }
    return Optional.of(
        new Outcome(
            counts(choice, Optional.of(tally), outcome, finding.drift()),
            Optional.empty(),
            tally.rows(),
            Optional.empty(),
            refusal));
  }

  /** Where no record is good, that is the better reason. */
  private Optional<DocbergException> unmatchedMask(CheckedRules checked, Tally tally) {
    return tally
        .observations()
        .unmatched(checked)
        .filter(any -> tally.rejected() == 0 || tally.rejected() < tally.records())
        .map(why -> DocbergException.data("Cannot load %s: %s", table, why));
  }

  /** An overwrite that has merged its own rows also replaces all that were there. */
  private Merge.MergeOutcome afterMerge(Merge.MergeOutcome merged, Optional<TableVersion> base) {
    return request.replacesAll()
        ? new Merge.MergeOutcome(
            merged.change(), merged.superseded(), replacedRows(base), merged.ranked())
        : merged;
  }

  private long replacedRows(Optional<TableVersion> base) {
    return base.filter(any -> request.replacesAll())
        .map(all -> Overwrite.liveRows(spark, all))
        .orElse(0L);
  }

  private ReadStage stage(
      Choice choice, ReadPlan plan, Schema schema, Map<String, String> properties) {
    RowSource rows = ids.rejecting(choice.layout().rows(schema, properties));
    return new ReadStage(
        storage,
        rows,
        schema,
        request.merges(choice.layout()) ? choice.layout().mergeRule(schema) : null,
        request.where().map(sql -> RowCondition.of(spark, schema, sql)).orElse(null),
        Lineage.isIn(properties)
            ? LineageStamp.of(
                schema,
                loadId,
                new ReadStage(storage, rows, schema, null, null, null, FailurePolicy.USUAL)
                    .recordsBefore(spark, plan))
            : null,
        request.failurePolicy());
  }

  /** What an append or an overwrite does with its files. A dry run has none to write. */
  private Merge.MergeOutcome appendOrOverwrite(
      Choice choice, Incoming rows, Optional<TableVersion> base, Ledger ledger) {
    RowCondition condition = rows.stage().condition();
    List<SourceFile> replaced = choice.selection().replaced();
    List<DataFile> written = rows.written().map(Incoming.WrittenRows::files).orElse(List.of());
    if (base.isEmpty() || (condition == null && replaced.isEmpty())) {
      return Merge.MergeOutcome.of(Change.adding(written), replacedRows(base));
    }
    Overwrite.Found found =
        condition == null
            ? ChangedRows.find(spark, base.get(), replaced)
            : MatchingRows.find(spark, base.get(), condition);
    if (ledger.hasMerge()) {
      ids.requireOnce(rows, choice.layout().checked(), base.get(), found);
    }
    Merge.MergeOutcome matching =
        found.delete(spark, rows.written().map(Incoming.WrittenRows::factory));
    return Merge.MergeOutcome.of(
        Change.sum(List.of(matching.change(), Change.adding(written))), matching.rowsDeleted());
  }

  private ReadProgress progress(ReadPlan plan) {
    return new ReadProgress(plan, listener, table.toString());
  }

  private Ledger ledgerOf(Optional<TableVersion> version) {
    return request.doesWithoutLedger() ? Ledger.whatIsLeftOf(version) : Ledger.of(version);
  }

  /** Warns of what the read met, and tells why the load must fail, if it must. */
  private Optional<DocbergException> judge(Tally tally, String whereabouts) {
    Optional<DocbergException> refusal = refusal(tally);
    tally.warnings().forEach(listener::warn);
    if (!tally.misfits().isEmpty()) {
      listener.warn(DocumentTable.describeMisfits(tally.misfits()));
    }
    if (tally.rejected() > 0) {
      // A refusal shows the first rejects itself.
      listener.warn(
          Message.of(
              "%,d of %,d records were rejected%s%s",
              tally.rejected(),
              tally.records(),
              whereabouts,
              refusal.isPresent() ? "." : Message.of(":%s", tally.firstRejects())));
      List<SourceFile> rowless = tally.whollyRejected();
      if (refusal.isEmpty() && !rowless.isEmpty()) {
        listener.warn(
            Message.of(
                "Nothing was loaded from %s, where no record is good. Mend or replace such a file, and run the load again.",
                FileChoice.describe(rowless)));
      }
    }
    return refusal;
  }

  private List<Message> surprises(
      @Nullable MergeRule rule, Merge.MergeOutcome outcome, boolean moved) {
    if (rule != null && !rule.rankColumn().isEmpty() && !outcome.ranked()) {
      return List.of(
          Message.of("No record has a value for %s, so all ranked lowest.", option("order-by")));
    }
    return moved && request.action() == Action.OVERWRITE
        ? List.of(
            Message.of(
                "Another writer committed during the overwrite. Its snapshot precedes this one."))
        : List.of();
  }

  private Optional<DocbergException> refusal(Tally tally) {
    Optional<Message> reason = request.rejectLimit().apply(tally.rejected(), tally.records());
    if (reason.isEmpty()
        && tally.rows() + tally.filtered() == 0
        && request.action() == Action.OVERWRITE
        && !request.allowsEmpty()) {
      reason =
          Optional.of(
              Message.of(
                  "the source has no records, so the overwrite would %s. %s allows that.",
                  request.replacesAll() ? "empty it" : "only delete rows", option("allow-empty")));
    }
    return reason.map(
        why -> DocbergException.data("Cannot load %s: %s%s", table, why, tally.firstRejects()));
  }

  private LoadCounts counts(
      Choice choice,
      Optional<Tally> tally,
      Merge.MergeOutcome outcome,
      List<PathKinds.Drift> news) {
    List<String> damaged = damage.uris();
    return new LoadCounts(
        loadId,
        choice.files().size(),
        request.skippedBefore() + request.files().size() - choice.files().size() - damaged.size(),
        tally.map(Tally::records).orElse(0L),
        tally.map(Tally::rejected).orElse(0L),
        tally.map(Tally::superseded).orElse(0L) + outcome.superseded(),
        stopwatch.seconds(),
        tally.map(Tally::misfits).orElse(Map.of()),
        outcome.rowsDeleted(),
        damaged,
        news,
        tally.map(Tally::filtered).orElse(0L));
  }

  private boolean readsStandardInput() {
    return request.files().stream().anyMatch(SourceFile::isStandardInput);
  }
}
