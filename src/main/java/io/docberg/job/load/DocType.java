package io.docberg.job.load;

import java.util.Locale;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** The type of a document table's {@code doc} column. */
public enum DocType {
  STRING,
  VARIANT;

  /** The type of {@code doc}, if the columns are exactly those of a document table. */
  public static Optional<DocType> of(Schema schema) {
    Types.NestedField id = schema.asStruct().field("id");
    Types.NestedField doc = schema.asStruct().field("doc");
    if (schema.columns().size() != 2 || id == null || doc == null || !isText(id)) {
      return Optional.empty();
    }
    if (doc.type().isVariantType()) {
      return Optional.of(VARIANT);
    }
    return isText(doc) ? Optional.of(STRING) : Optional.empty();
  }

  private static boolean isText(Types.NestedField column) {
    return column.type().equals(Types.StringType.get());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
