package io.docberg.spark.version;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.source.SparkView;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.View;
import org.apache.spark.sql.connector.catalog.ViewCatalog;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A view for a catalog to store. One that Spark 4 made is kept up to date through Iceberg alone,
 * since this Spark has no type for its {@code doc}.
 */
public record ViewDefinition(
    Identifier name,
    String sql,
    @Nullable String catalog,
    List<String> namespace,
    Schema columns,
    Map<String, String> properties) {

  public void create(ViewCatalog views) throws AnalysisException {
    StructType shown = SparkSchemaUtil.convert(columns).asNullable();
    String[] none = {};
    views.createView(
        name,
        sql,
        catalog,
        namespace.toArray(none),
        shown,
        shown.fieldNames(),
        none,
        none,
        properties);
  }

  public void replace(ViewCatalog views) throws AnalysisException {
    var stored = ((SparkView) views.loadView(name)).view();
    stored
        .replaceVersion()
        .withQuery("spark", sql)
        .withSchema(TypeUtil.assignIncreasingFreshIds(columns))
        .withDefaultCatalog(catalog)
        .withDefaultNamespace(Namespace.of(namespace.toArray(String[]::new)))
        .commit();
    List<String> names = columns.columns().stream().map(Types.NestedField::name).toList();
    stored.updateProperties().set(SparkView.QUERY_COLUMN_NAMES, String.join(",", names)).commit();
  }

  public boolean hasColumnsOf(View present) {
    return describe(((SparkView) present).view().schema()).equals(describe(columns));
  }

  private static List<String> describe(Schema schema) {
    return schema.columns().stream()
        .map(
            column ->
                column.name()
                    + " "
                    + (column.type().isVariantType()
                        ? column.type()
                        : SparkSchemaUtil.convert(column.type()).catalogString()))
        .toList();
  }
}
