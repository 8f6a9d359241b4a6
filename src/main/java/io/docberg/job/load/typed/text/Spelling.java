package io.docberg.job.load.typed.text;

import java.io.Serializable;

/** What {@code CsvSettings} tells its callers of the {@link io.docberg.text.Notation} in use. */
public record Spelling(boolean csv, Comma comma, String dateFormat) implements Serializable {
  public static final Spelling PLAIN = new Spelling(false, Comma.UNSETTLED, "");

  /** What a comma in a number means. */
  public enum Comma {
    UNSETTLED,
    DECIMAL,
    GROUPING
  }

  public boolean hasDateFormat() {
    return !dateFormat.isEmpty();
  }
}
