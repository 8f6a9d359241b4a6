package io.docberg.spark.version;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.View;
import org.apache.spark.sql.connector.catalog.ViewCatalog;
import org.apache.spark.sql.connector.catalog.ViewInfo;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A view for a catalog to store. Its columns have Iceberg's types, which include VARIANT on every
 * Spark.
 *
 * @param catalog where the query's tables are, or null for the view's own catalog
 */
public record ViewDefinition(
    Identifier name,
    String sql,
    @Nullable String catalog,
    List<String> namespace,
    Schema columns,
    Map<String, String> properties) {

  public void create(ViewCatalog views) throws AnalysisException {
    views.createView(info());
  }

  public void replace(ViewCatalog views) throws AnalysisException {
    views.replaceView(info(), false);
  }

  public boolean hasColumnsOf(View present) {
    return present.schema().catalogString().equals(sparkColumns().catalogString());
  }

  private StructType sparkColumns() {
    return SparkSchemaUtil.convert(columns).asNullable();
  }

  private ViewInfo info() {
    StructType shown = sparkColumns();
    String[] none = {};
    return new ViewInfo(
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
}
