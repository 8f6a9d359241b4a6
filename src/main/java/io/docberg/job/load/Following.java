package io.docberg.job.load;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.records.changes.ChangeLog;
import io.docberg.table.Action;
import io.docberg.table.rules.RuleRequest;
import java.util.Optional;

/**
 * How a load follows a source that changes.
 *
 * @param changes the kind of log that the records are events of
 * @param where a SQL predicate; an overwrite then replaces just the rows that match it
 * @param rules those that the user has named
 */
public record Following(Optional<ChangeLog> changes, Optional<String> where, RuleRequest rules) {
  /** Refuses what makes no sense together, whatever the table. */
  void check(Action action) {
    if (changes.isPresent() && (rules.namesMarker() || rules.namesRank())) {
      throw DocbergException.usage(
          "Cannot use %s with %s or %s: a log has its own deletes and order.",
          Message.option("changes"), Message.option("delete-when"), Message.option("order-by"));
    }
    require(changes, "changes", Action.MERGE, action);
    require(where, "where", Action.OVERWRITE, action);
  }

  private static void require(Optional<?> given, String option, Action needed, Action action) {
    if (given.isPresent() && action != needed) {
      throw DocbergException.usage(
          "Cannot use %s with %s: it needs %s.",
          Message.option(option),
          Message.option("action", action),
          Message.option("action", needed));
    }
  }
}
