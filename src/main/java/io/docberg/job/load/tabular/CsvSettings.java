package io.docberg.job.load.tabular;

import io.docberg.job.load.typed.text.Spelling;
import io.docberg.source.csv.CsvLayout;
import io.docberg.text.Notation;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the user said about CSV sources. Immutable. */
public final class CsvSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final CsvSettings DEFAULTS =
      new CsvSettings(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  private final @Nullable Character delimiter;
  private final @Nullable Integer skipRows;
  private final Spelling spelling;

  /** Whatever is absent is told from the file, or asked for where the file leaves it open. */
  public CsvSettings(
      Optional<Character> delimiter,
      Optional<Integer> skipRows,
      Optional<String> dateFormat,
      Optional<Boolean> decimalComma) {
    this.delimiter = delimiter.orElse(null);
    this.skipRows = skipRows.orElse(null);
    Spelling.Comma comma =
        decimalComma
            .map(decimal -> decimal ? Spelling.Comma.DECIMAL : Spelling.Comma.GROUPING)
            .orElse(Spelling.Comma.UNSETTLED);
    this.spelling = new Spelling(true, comma, dateFormat.orElse(""));
  }

  CsvLayout layout(int maxRecordBytes) {
    return new CsvLayout(
        Optional.ofNullable(delimiter), Optional.ofNullable(skipRows), maxRecordBytes);
  }

  public Spelling spelling() {
    return spelling;
  }

  public Notation notation() {
    return new Notation(
        true, Notation.Comma.valueOf(spelling.comma().name()), spelling.dateFormat());
  }
}
