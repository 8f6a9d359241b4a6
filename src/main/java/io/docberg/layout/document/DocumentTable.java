package io.docberg.layout.document;

import io.docberg.table.TableName;
import io.docberg.table.commit.TableDefinition;
import java.io.Serializable;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What makes a table a document table: an {@code id} and a {@code doc}, and either docberg's mark
 * or no other column. It answers all that is asked about one: its columns, properties and view.
 */
public record DocumentTable(Schema schema) implements Serializable {
  public static final String ID = "id";
  public static final String DOC = "doc";
  public static final String RAW_SUFFIX = "_raw";

  /** Every load of documents leaves this among the table's properties. */
  private static final String MARK = "docberg.setting.wrappers";

  public static Optional<DocumentTable> of(Table table) {
    Schema schema = table.schema();
    return of(table.properties().containsKey(MARK) ? schema.select(ID, DOC) : schema)
        .map(own -> new DocumentTable(schema));
  }

  /** The table, if these columns alone make it one. */
  public static Optional<DocumentTable> of(Schema schema) {
    Type id = schema.findType(ID);
    Type doc = schema.findType(DOC);
    Type text = Types.StringType.get();
    return Optional.of(new DocumentTable(schema))
        .filter(
            table ->
                schema.columns().size() == 2
                    && text.equals(id)
                    && doc != null
                    && (text.equals(doc) || doc.isVariantType()));
  }

  /** A new table's columns. */
  public static DocumentTable empty(boolean variant) {
    Type doc = variant ? Types.VariantType.get() : Types.StringType.get();
    return new DocumentTable(
        new Schema(
            Types.NestedField.optional(1, ID, Types.StringType.get()),
            Types.NestedField.optional(2, DOC, doc)));
  }

  /** Whether {@code doc} is a native VARIANT, and not text. */
  public boolean isVariant() {
    return schema.findType(DOC).isVariantType();
  }

  /** The table that these columns make. VARIANT came with Iceberg's format 3. */
  public TableDefinition definition() {
    return TableDefinition.withWideColumn(schema, DOC, isVariant() ? 3 : 2)
        // Smaller than level 1 by a twentieth, in about the same time. Chunks gain nothing by it.
        .with(TableProperties.PARQUET_COMPRESSION_LEVEL, "2")
        // Ids do not repeat, so each row group would build a dictionary and throw it away.
        .with(TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + ID, "false");
  }

  public int positionOf(String column) {
    return schema.columns().indexOf(schema.asStruct().field(column));
  }

  /** A row before its id and doc are set: a column that a user added has its default, or null. */
  public @Nullable Object[] blankRow() {
    return schema.columns().stream()
        .map(column -> SparkUtil.internalToSpark(column.type(), column.writeDefault()))
        .toArray();
  }

  /** A column that a load would leave null although it may not be. */
  public Optional<String> unfilledColumn() {
    return schema.columns().stream()
        .filter(column -> column.isRequired() && column.writeDefault() == null)
        .map(Types.NestedField::name)
        .filter(name -> !name.equals(ID) && !name.equals(DOC))
        .findFirst();
  }

  /** The view that a table {@code x_raw} gets unasked. */
  public static Optional<TableName> usualView(TableName table) {
    String name = table.name();
    return name.matches("(?is).*[^.]" + RAW_SUFFIX)
        ? Optional.of(table.sibling(name.substring(0, name.length() - RAW_SUFFIX.length())))
        : Optional.empty();
  }
}
