package io.docberg.job.command;

import io.docberg.records.csv.CsvDialect;
import io.docberg.text.Notation;
import java.io.Serializable;
import java.util.Optional;

/** What the user said about CSV sources. Immutable. */
public final class CsvSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final CsvSettings DEFAULTS =
      new CsvSettings(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  private final CsvDialect dialect;

  /** Whatever is absent is told from the file, or asked for where the file leaves it open. */
  public CsvSettings(
      Optional<Character> delimiter,
      Optional<Integer> skipRows,
      Optional<String> dateFormat,
      Optional<Boolean> decimalComma) {
    Notation.Comma comma =
        decimalComma
            .map(decimal -> decimal ? Notation.Comma.DECIMAL : Notation.Comma.GROUPING)
            .orElse(Notation.Comma.UNSETTLED);
    this.dialect =
        new CsvDialect(
            delimiter.orElse(null),
            skipRows.orElse(null),
            new Notation(true, comma, dateFormat.orElse("")));
  }

  public CsvDialect dialect() {
    return dialect;
  }
}
