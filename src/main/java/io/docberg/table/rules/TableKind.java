package io.docberg.table.rules;

/** What a table's rows are. */
public enum TableKind {
  /** An id and a JSON document, with any columns beside it. */
  DOCUMENTS,
  /** A column for each field. */
  TYPED,
  /** The pieces of documents that were split. */
  CHUNKS
}
