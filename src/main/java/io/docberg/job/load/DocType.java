package io.docberg.job.load;

import io.docberg.layout.document.DocumentTable;
import java.util.Locale;
import java.util.Optional;
import org.apache.iceberg.Schema;

/** The type of a document table's {@code doc} column. */
public enum DocType {
  STRING,
  VARIANT;

  /** The type of {@code doc}, if the columns are exactly those of a document table. */
  public static Optional<DocType> of(Schema schema) {
    return DocumentTable.of(schema).map(DocType::of);
  }

  static DocType of(DocumentTable table) {
    return table.isVariant() ? VARIANT : STRING;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
