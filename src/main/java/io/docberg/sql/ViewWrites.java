package io.docberg.sql;

import io.docberg.error.DocbergException;
import io.docberg.spark.version.Scala;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchViewException;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.View;
import org.apache.spark.sql.connector.catalog.ViewCatalog;

/**
 * Refuses a statement that would change a view's rows, which Spark ends with an internal error, or
 * a column that only shows {@code doc}.
 */
final class ViewWrites {
  /** How a view that docberg made ends. */
  private static final Pattern ONE_TABLE = Pattern.compile("(?s).* FROM (`(?:[^`]|``)+`|\\w+)");

  private ViewWrites() {}

  static void refuse(SparkSession session, LogicalPlan statement) {
    LogicalPlan target;
    if (statement instanceof DeleteFromTable delete) {
      target = delete.table();
    } else if (statement instanceof UpdateTable update) {
      target = update.table();
    } else if (statement instanceof MergeIntoTable merge) {
      target = merge.targetTable();
    } else {
      return;
    }
    LogicalPlan table = target instanceof SubqueryAlias alias ? alias.child() : target;
    if (!(table instanceof UnresolvedRelation relation)) {
      return;
    }
    List<String> name = Scala.list(relation.multipartIdentifier());
    CatalogManager catalogs = session.sessionState().catalogManager();
    boolean hasCatalog = name.size() > 1 && catalogs.isCatalogRegistered(name.get(0));
    String[] namespace =
        name.size() == 1
            ? catalogs.currentNamespace()
            : name.subList(hasCatalog ? 1 : 0, name.size() - 1).toArray(String[]::new);
    Identifier identifier = Identifier.of(namespace, name.get(name.size() - 1));
    CatalogPlugin catalog = hasCatalog ? catalogs.catalog(name.get(0)) : catalogs.currentCatalog();
    if (catalog instanceof ViewCatalog views && views.viewExists(identifier)) {
      throw DocbergException.usage(
          "Cannot change the rows of %s: it is a view. Change them in %s.",
          identifier, tableOf(views, identifier));
    }
    String alias = target instanceof SubqueryAlias named ? named.alias() : identifier.name();
    FilledWrites.refuseLoneSet(statement, catalog, identifier, alias);
  }

  private static String tableOf(ViewCatalog views, Identifier identifier) {
    try {
      View view = views.loadView(identifier);
      Matcher table = ONE_TABLE.matcher(view.query());
      return table.matches()
          ? "the table "
              + String.join(".", view.currentNamespace())
              + "."
              + table.group(1).replaceFirst("^`(\\w+)`$", "$1")
          : "the tables that it reads";
    } catch (NoSuchViewException dropped) {
      return "the tables that it read";
    }
  }
}
