package io.docberg.records.csv;

import io.docberg.text.Notation;
import java.io.Serializable;
import java.util.Optional;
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
  public CsvLayout layout(int maxRecordBytes) {
    return new CsvLayout(
        Optional.ofNullable(delimiter), Optional.ofNullable(skipRows), maxRecordBytes);
  }
}
