package io.docberg.table;

import io.docberg.error.DocbergException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchViewException;
import org.apache.spark.sql.connector.catalog.View;
import org.apache.spark.sql.connector.catalog.ViewCatalog;
import org.apache.spark.sql.connector.catalog.ViewInfo;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The view that stands for a loaded table, and shows a document table's {@code doc} as VARIANT. */
public final class Views {
  /** Marks a view as docberg's, with the version of its definition. */
  private static final String OURS = "docberg.view-version";

  private static final Pattern TABLE =
      Pattern.compile(" FROM (`(?:[^`]|``)+`)(?: WHERE doc IS NOT NULL)?$");

  /**
   * What a view shows of its table.
   *
   * @param parses whether it parses the table's {@code doc}
   * @param hidesTombstones whether it leaves out the rows whose {@code doc} is null
   */
  public record Selection(Schema schema, boolean parses, boolean hidesTombstones) {}

  private Views() {}

  /** The table behind a view of docberg's. */
  public static Optional<TableName> tableOf(Catalogs catalogs, TableName view) {
    try {
      View present = ((ViewCatalog) catalogs.plugin(view)).loadView(view.sparkIdentifier());
      return Optional.ofNullable(present.properties().get(OURS))
          .flatMap(version -> TABLE.matcher(present.query()).results().findFirst())
          .map(
              from ->
                  new TableName(
                      present.currentCatalog(),
                      List.of(present.currentNamespace()),
                      TableName.parts(from.group(1)).get(0)));
    } catch (NoSuchViewException absent) {
      return Optional.empty();
    }
  }

  /** The views of docberg's that stand for a table in its own namespace. */
  public static List<TableName> of(Catalogs catalogs, TableName table) {
    try {
      return catalogs.plugin(table) instanceof ViewCatalog views
          ? Stream.of(views.listViews(table.sparkIdentifier().namespace()))
              .map(view -> table.sibling(view.name()))
              .filter(view -> tableOf(catalogs, view).equals(Optional.of(table)))
              .toList()
          : List.of();
    } catch (NoSuchNamespaceException absent) {
      return List.of();
    }
  }

  /**
   * Creates the view, or points one of docberg's at the table.
   *
   * @return why there is no such view, if there is none
   */
  public static Optional<String> ensure(
      Catalogs catalogs, TableName view, TableName table, Selection selection) {
    StringJoiner selected = new StringJoiner(", ");
    StructType columns = new StructType();
    for (StructField column : SparkSchemaUtil.convert(selection.schema()).asNullable().fields()) {
      boolean parsed = selection.parses() && column.name().equals("doc");
      columns = columns.add(column.name(), parsed ? DataTypes.VariantType : column.dataType());
      selected.add(parsed ? "try_parse_json(doc) AS doc" : TableName.quote(column.name()));
    }
    String sql =
        "SELECT "
            + selected
            + " FROM "
            + TableName.quote(table.name())
            + (selection.hidesTombstones() ? " WHERE doc IS NOT NULL" : "");
    try {
      return define(catalogs, view, table, sql, columns);
    } catch (AnalysisException | RuntimeException first) {
      try {
        // Another load may have made it meanwhile.
        return define(catalogs, view, table, sql, columns);
      } catch (AnalysisException | RuntimeException e) {
        return Optional.of(DocbergException.rootCause(e));
      }
    }
  }

  private static Optional<String> define(
      Catalogs catalogs, TableName view, TableName table, String sql, StructType columns)
      throws AnalysisException {
    if (!(catalogs.plugin(view) instanceof ViewCatalog views)) {
      return Optional.of("the catalog has no views");
    }
    String[] namespace = table.sparkIdentifier().namespace();
    boolean exists = views.viewExists(view.sparkIdentifier());
    ViewInfo definition =
        new ViewInfo(
            view.sparkIdentifier(),
            sql,
            // Without a catalog's name, the view works under whatever name a reader gives it.
            view.catalog().equals(table.catalog()) ? null : table.catalog(),
            namespace,
            columns,
            columns.fieldNames(),
            new String[0],
            new String[0],
            exists ? Map.of(OURS, "1") : newProperties(catalogs, view, table));
    if (!exists) {
      if (catalogs.find(view).isPresent()) {
        return Optional.of("a table has that name");
      }
      catalogs.createNamespace(view);
      views.createView(definition);
      return Optional.empty();
    }
    View present = views.loadView(view.sparkIdentifier());
    if (!present.properties().containsKey(OURS)) {
      return Optional.of("a view that docberg did not make has that name");
    }
    if (!present.query().equals(sql)
        || !present.schema().catalogString().equals(columns.catalogString())
        || !present.currentCatalog().equals(table.catalog())
        || !Arrays.equals(present.currentNamespace(), namespace)) {
      views.replaceView(definition, false);
    }
    return Optional.empty();
  }

  /** A table that was renamed from {@code x} to {@code x_raw} still has the folder of the view. */
  private static Map<String, String> newProperties(
      Catalogs catalogs, TableName view, TableName table) {
    Table source = catalogs.require(table);
    String usual = Folders.parentOf(source.location()) + "/" + view.name();
    return view.equals(table.sibling(view.name())) && Folders.isTaken(source.io(), usual)
        ? Map.of(OURS, "1", "location", Folders.beside(usual))
        : Map.of(OURS, "1");
  }
}
