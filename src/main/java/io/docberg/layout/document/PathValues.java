package io.docberg.layout.document;

import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Computes a table's path columns from a document, for a Spark task that has a copy of its own. */
public final class PathValues implements Serializable {
  private static final long serialVersionUID = 1L;

  private final DocumentTable table;
  private final Schema columns;
  private transient @Nullable RowFiller filler;

  public PathValues(DocumentTable table) {
    this.table = table;
    this.columns =
        new Schema(
            paths().stream()
                .map(column -> table.schema().asStruct().field(column.name()))
                .toList());
  }

  /** The fields of the rows that it gives. */
  public StructType type() {
    return SparkSchemaUtil.convert(columns).asNullable();
  }

  /** The values for a {@code doc} of either type. Generated code calls this. */
  public InternalRow of(@Nullable Object doc) {
    if (filler == null) {
      DocumentTable alone =
          new DocumentTable(table.schema().select(DocumentTable.DOC), List.of(), false);
      filler = new RowFiller(alone, columns, paths());
    }
    return filler.fill(new GenericInternalRow(new Object[] {doc}), misfit -> {}).copy();
  }

  /** What a plan shows. */
  @Override
  public String toString() {
    return "docberg_columns";
  }

  private List<DocumentColumn> paths() {
    return table.columns().stream().filter(column -> !column.isFolder()).toList();
  }
}
