package io.docberg.job.load;

import io.docberg.layout.document.DocumentTable;
import java.util.Locale;

/** The type of a document table's {@code doc} column. */
public enum DocType {
  STRING,
  VARIANT;

  static DocType of(DocumentTable table) {
    return table.isVariant() ? VARIANT : STRING;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
