package io.docberg.ingest;

import io.docberg.error.Message;
import io.docberg.layout.Layout;
import io.docberg.source.SourceFile;
import io.docberg.source.range.RangePolicy;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import io.docberg.table.ledger.Ledger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;

/**
 * Which files go into which table, and on what terms.
 *
 * @param where a SQL predicate; an overwrite then replaces just the rows that match it
 * @param takesAll whether to take files that the table has loaded, if the user said
 * @param rejectLimit given the counts of rejects and of records, why they are too many, if they are
 * @param allowsEmpty whether an overwrite may leave the table without rows
 * @param skippedBefore how many more files the source has, which the caller knows to be done with
 * @param receipt the fields that the table's record is to keep of the load
 */
public record IngestRequest(
    TableName table,
    Optional<String> branch,
    List<SourceFile> files,
    RangePolicy policy,
    Action action,
    Optional<String> where,
    Optional<Boolean> takesAll,
    BiFunction<Long, Long, Optional<Message>> rejectLimit,
    boolean allowsEmpty,
    boolean dryRun,
    FailurePolicy failurePolicy,
    long skippedBefore,
    Function<LoadCounts, Map<String, Object>> receipt) {

  /**
   * What a load is to read.
   *
   * @param files in their order
   * @param replaced those of them whose earlier rows are to go
   * @param passedOver the files that have changed and are not read
   */
  record Chosen(List<SourceFile> files, List<SourceFile> replaced, List<SourceFile> passedOver) {
    Chosen(List<SourceFile> files) {
      this(files, List.of(), List.of());
    }
  }

  /** Unless told otherwise, only an append skips any of the files. */
  boolean skipsLoaded() {
    return !takesAll.orElse(action != Action.APPEND);
  }

  /** Chooses among the request's files that are not known to be damaged. */
  Chosen select(List<SourceFile> sound, Ledger ledger, Layout layout) {
    if (!skipsLoaded()) {
      return new Chosen(sound);
    }
    List<SourceFile> fresh = FileChoice.unloaded(sound, ledger);
    if (action != Action.APPEND) {
      // Leaving a file out of an overwrite would drop its rows, so it is all of them or none.
      boolean sameRules = layout.checked().rules().agreeWith(layout.checked().had());
      boolean current =
          fresh.isEmpty() && (!replacesAll() || (sameRules && ledger.fileCount() == sound.size()));
      return new Chosen(action == Action.OVERWRITE && !current ? sound : fresh);
    }
    List<SourceFile> changed = FileChoice.changed(fresh, ledger);
    if (changed.isEmpty()) {
      return new Chosen(fresh);
    }
    return switch (failurePolicy.changed()) {
      case FAIL -> throw FileChoice.refusal(changed.get(0), layout.offersMerge());
      case SKIP -> new Chosen(ListUtils.removeAll(fresh, Set.copyOf(changed)), List.of(), changed);
      case REPLACE -> new Chosen(fresh, changed, List.of());
    };
  }

  /**
   * Whether the rows are merged: among themselves in an overwrite, and else with the table's too.
   */
  boolean merges(Layout layout) {
    return action == Action.MERGE || layout.checked().rules().ranksRows();
  }

  /** How the files may be cut, and in which order they are read. */
  RangePolicy policy(Layout layout) {
    boolean wrapped = layout.checked().rules().source().recordsAt().isPresent();
    return new RangePolicy(
        policy.rangeSize(),
        wrapped ? RangePolicy.JsonCuts.NEVER : policy.jsonCuts(),
        policy.format(),
        merges(layout));
  }

  boolean replacesAll() {
    return action == Action.OVERWRITE && where.isEmpty();
  }

  /** Whether the user has said that it does not matter which files are loaded. */
  boolean doesWithoutLedger() {
    return replacesAll() || takesAll.orElse(false);
  }

  /** The same request, in which an overwrite may leave the table without rows. */
  public IngestRequest allowingEmpty() {
    return new IngestRequest(
        table,
        branch,
        files,
        policy,
        action,
        where,
        takesAll,
        rejectLimit,
        true,
        dryRun,
        failurePolicy,
        skippedBefore,
        receipt);
  }
}
