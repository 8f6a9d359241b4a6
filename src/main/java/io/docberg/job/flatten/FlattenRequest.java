package io.docberg.job.flatten;

import io.docberg.table.TableName;

/**
 * What to flatten.
 *
 * @param table a table of documents or chunks
 * @param maxDepth how many steps below the root an object or array stays one JSON column
 * @param rebuild whether to do all documents, and not only those that changed since the last run
 */
public record FlattenRequest(TableName table, int maxDepth, boolean rebuild) {
  public FlattenRequest(TableName table, int maxDepth) {
    this(table, maxDepth, false);
  }
}
