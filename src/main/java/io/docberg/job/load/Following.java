package io.docberg.job.load;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.layout.document.DeleteMarker;
import io.docberg.records.changes.ChangeLog;
import io.docberg.table.Action;
import java.util.List;
import java.util.Optional;

/**
 * How a load follows a source that changes, and what it keeps out of the table.
 *
 * @param changes the kind of log that the records are events of
 * @param where a SQL predicate; an overwrite then replaces just the rows that match it
 * @param dropFields dotted paths; none leaves them as the table has them, as for {@code hashFields}
 */
public record Following(
    Optional<ChangeLog> changes,
    Optional<DeleteMarker> deleteWhen,
    Optional<String> where,
    List<String> dropFields,
    List<String> hashFields) {
  public static final Following NONE =
      new Following(Optional.empty(), Optional.empty(), Optional.empty(), List.of(), List.of());

  /** Refuses what makes no sense together. */
  void check(Action action, Mapping mapping) {
    if (changes.isPresent() && (deleteWhen.isPresent() || mapping.orderBy().isPresent())) {
      throw DocbergException.usage(
          "Cannot use %s with %s or %s: a log has its own deletes and order.",
          Message.option("changes"), Message.option("delete-when"), Message.option("order-by"));
    }
    require(changes, "changes", Action.MERGE, action);
    require(deleteWhen, "delete-when", Action.MERGE, action);
    require(where, "where", Action.OVERWRITE, action);
  }

  boolean needsDocuments() {
    return changes.isPresent()
        || deleteWhen.isPresent()
        || !dropFields.isEmpty()
        || !hashFields.isEmpty();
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
