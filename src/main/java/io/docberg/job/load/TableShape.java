package io.docberg.job.load;

import io.docberg.layout.TableOptions;
import java.util.Optional;

/**
 * What the user said about a table's columns. Whatever is absent is taken from the table.
 *
 * @param addColumns whether a typed table gains the columns that it lacks
 */
public record TableShape(
    Optional<Kind> layout, Optional<DocType> docType, boolean addColumns, TableOptions options) {
  /** The two kinds of table that a load makes. */
  public enum Kind {
    /** An id and a JSON document in each row. */
    DOCUMENTS,
    /** A column for each field. */
    COLUMNS
  }
}
