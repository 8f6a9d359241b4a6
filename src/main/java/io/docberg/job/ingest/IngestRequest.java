package io.docberg.job.ingest;

import io.docberg.job.command.RejectLimit;
import io.docberg.source.SourceFile;
import io.docberg.source.SplitPolicy;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import java.util.List;
import java.util.Optional;

/**
 * Which files go into which table, and on what terms.
 *
 * @param selection by default, new files under append and all under the other actions
 * @param maxRejects by default, none under overwrite and the usual limit otherwise
 * @param allowsEmpty whether an overwrite may leave the table without rows
 */
public record IngestRequest(
    TableName table,
    Optional<String> branch,
    List<SourceFile> files,
    SplitPolicy policy,
    Action action,
    Optional<FileSelection> selection,
    Optional<RejectLimit> maxRejects,
    boolean allowsEmpty,
    boolean dryRun) {

  FileSelection effectiveSelection() {
    return selection.orElse(action == Action.APPEND ? FileSelection.NEW : FileSelection.ALL);
  }

  /** Whether the user has said that it does not matter which files are loaded. */
  boolean doesWithoutLedger() {
    return action == Action.OVERWRITE || selection.equals(Optional.of(FileSelection.ALL));
  }

  RejectLimit effectiveLimit() {
    return maxRejects.orElse(RejectLimit.usualFor(action));
  }
}
