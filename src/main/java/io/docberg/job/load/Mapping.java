package io.docberg.job.load;

import java.util.Optional;

/**
 * What the user said about the table's columns. Whatever is absent is taken from the table.
 *
 * @param addColumns whether a typed table gains the columns that it lacks
 */
public record Mapping(Optional<Kind> layout, Optional<DocType> docType, boolean addColumns) {

  /** The two kinds of table. */
  public enum Kind {
    /** An id and a JSON document in each row. */
    DOCUMENTS,
    /** A column for each field. */
    COLUMNS
  }
}
