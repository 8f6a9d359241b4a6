package io.docberg.job.load;

import io.docberg.job.command.Arguments;
import io.docberg.job.command.Option;
import io.docberg.layout.document.DeleteMarker;
import io.docberg.records.changes.ChangeLog;
import java.util.List;

/** The options of a load that follows a source that changes, or masks some of its fields. */
public final class FollowingOptions {
  public static final Option<ChangeLog> CHANGES =
      Option.choice(
          "changes",
          ChangeLog.class,
          "The records are events of this change log. They are merged in its order, from new files.");

  public static final Option<DeleteMarker> DELETE_WHEN =
      Option.of(
          "delete-when",
          "FIELD=VALUE",
          "In a merge, a winning record with this value deletes its document.",
          DeleteMarker::parse);

  public static final Option<String> WHERE =
      Option.text(
          "where",
          "PREDICATE",
          "An overwrite replaces just the rows that match this SQL predicate, as all new rows must.");

  public static final Option<List<String>> DROP_FIELDS =
      Option.names(
          "drop-fields", "F,...", "Keep these fields, as dotted paths, out of the documents.");

  public static final Option<List<String>> HASH_FIELDS =
      Option.names(
          "hash-fields",
          "F,...",
          "Replace these fields' values by their HMAC-SHA256, keyed by $DOCBERG_HASH_SECRET.");

  static final List<Option<?>> ALL = List.of(CHANGES, DELETE_WHEN, WHERE, DROP_FIELDS, HASH_FIELDS);

  private FollowingOptions() {}

  static Following from(Arguments arguments) {
    return new Following(
        arguments.find(CHANGES),
        arguments.find(DELETE_WHEN),
        arguments.find(WHERE),
        arguments.find(DROP_FIELDS).orElse(List.of()),
        arguments.find(HASH_FIELDS).orElse(List.of()));
  }
}
