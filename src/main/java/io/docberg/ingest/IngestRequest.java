package io.docberg.ingest;

import io.docberg.error.Message;
import io.docberg.layout.Layout;
import io.docberg.source.RangePolicy;
import io.docberg.source.SourceFile;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import io.docberg.table.ledger.Ledger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Which files go into which table, and on what terms.
 *
 * @param where a SQL predicate; an overwrite then replaces just the rows that match it
 * @param takesAll whether to take files that the table has loaded, if the user said
 * @param rejectLimit given the counts of rejects and of records, why they are too many, if they are
 * @param allowsEmpty whether an overwrite may leave the table without rows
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
    Function<LoadCounts, Map<String, Object>> receipt) {

  /** The files to load, in their order. Unless told otherwise, only an append skips any. */
  List<SourceFile> select(Ledger ledger, Layout layout) {
    if (takesAll.orElse(action != Action.APPEND)) {
      return files;
    }
    List<SourceFile> fresh = FileChoice.unloaded(files, ledger, action, layout.offersMerge());
    // Leaving a file out of an overwrite would drop its rows, so it is all of them or none.
    boolean current = fresh.isEmpty() && (!replacesAll() || ledger.fileCount() == files.size());
    return action == Action.OVERWRITE && !current ? files : fresh;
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
        table, branch, files, policy, action, where, takesAll, rejectLimit, true, dryRun, receipt);
  }
}
