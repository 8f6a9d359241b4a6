package io.docberg.layout.typed;

import io.docberg.error.Warnings;
import io.docberg.layout.Lineage;
import java.util.function.UnaryOperator;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Iceberg adds columns such as {@code _file} and {@code _deleted} to every table, and cannot read a
 * table that has one of its own by such a name. A source's column gets an underscore after it, and
 * a comment by which later loads know it.
 *
 * @param lineage whether the names of the {@link Lineage} columns are taken too
 */
record ReservedNames(boolean lineage) {
  private static final String COMMENT = "In the source, this column is ";

  /** A table's columns under the names that they have in the source. */
  Schema asInSource(Schema table) {
    return renamed(
        table,
        column -> {
          String name = column.name();
          if (column.doc() != null && column.doc().startsWith(COMMENT)) {
            name = column.doc().substring(COMMENT.length());
          } else if (lineage && Lineage.has(name)) {
            name = "docberg's own " + name;
          }
          return Types.NestedField.from(column).withName(name).build();
        });
  }

  /** A source's columns under names that a table can have; those that it has keep theirs. */
  Schema asInTable(Schema source, Schema table, Warnings warnings) {
    return renamed(
        source,
        column -> {
          Types.NestedField stored = table.findField(column.fieldId());
          if (stored != null
              || !(MetadataColumns.isMetadataColumn(column.name())
                  || (lineage && Lineage.has(column.name())))) {
            return stored == null
                ? column
                : Types.NestedField.from(column).withName(stored.name()).build();
          }
          String name = column.name();
          while (source.caseInsensitiveFindField(name) != null
              || table.caseInsensitiveFindField(name) != null) {
            name += "_";
          }
          warnings.warn(
              "The column %s is named %s in the table, since its name is reserved."
                  .formatted(column.name(), name));
          return Types.NestedField.from(column)
              .withName(name)
              .withDoc(COMMENT + column.name())
              .build();
        });
  }

  private static Schema renamed(Schema schema, UnaryOperator<Types.NestedField> rename) {
    return new Schema(schema.columns().stream().map(rename).toList(), schema.identifierFieldIds());
  }
}
