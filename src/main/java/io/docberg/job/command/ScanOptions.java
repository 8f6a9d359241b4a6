package io.docberg.job.command;

import io.docberg.json.normalize.Normalizer;
import io.docberg.table.TableName;

/** The options of the commands that work out a table's shape. */
public final class ScanOptions {
  public static final Option<TableName> TABLE =
      Option.table("table", "A table of documents or of chunks.");
  public static final Option<Integer> MAX_DEPTH =
      Option.count(
          "max-depth",
          "Leave objects and arrays that lie this many keys or elements below the root as JSON.");

  private ScanOptions() {}

  public static int maxDepth(Arguments arguments) {
    return arguments.find(MAX_DEPTH).orElse(Normalizer.MAX_DEPTH);
  }
}
