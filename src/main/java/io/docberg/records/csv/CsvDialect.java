package io.docberg.records.csv;

import io.docberg.text.Notation;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about CSV files. What is null is told from each file.
 *
 * @param delimiter an ASCII character
 * @param skipRows the number of rows above the header, blank ones included
 */
public record CsvDialect(
    @Nullable Character delimiter, @Nullable Integer skipRows, Notation notation)
    implements Serializable {
  /** The user said nothing. */
  public static final CsvDialect DETECTED = new CsvDialect(null, null, Notation.PLAIN);
}
