package io.docberg.table;

import io.docberg.error.DocbergException;
import io.docberg.error.Warnings;
import io.docberg.spark.version.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.spark.source.HasIcebergCatalog;

/** Searches every Iceberg table of a session's catalogs for files that are about to be deleted. */
public record HeldFiles(Catalogs catalogs, Warnings warnings) {
  private static final Pattern CATALOG = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");

  /**
   * The name of a table that has, in any snapshot, a file in one of some folders. What the session
   * cannot open is passed over with a warning, unless that is the whole default catalog.
   *
   * @param doomed tells by its location whether a folder is one of them, on any thread
   */
  public Optional<String> holderOf(Predicate<String> doomed) {
    for (String setting : Scala.list(catalogs.spark().conf().getAll().keys().toList())) {
      Matcher name = CATALOG.matcher(setting);
      Optional<String> holder = name.matches() ? holderIn(name.group(1), doomed) : Optional.empty();
      if (holder.isPresent()) {
        return holder;
      }
    }
    return Optional.empty();
  }

  private Optional<String> holderIn(String name, Predicate<String> doomed) {
    try {
      if (!(catalogs.spark().sessionState().catalogManager().catalog(name)
          instanceof HasIcebergCatalog plugin)) {
        return Optional.empty();
      }
      Catalog catalog = plugin.icebergCatalog();
      return tablesBelow(catalog, Namespace.empty()).parallelStream()
          .filter(table -> holds(catalog, table, doomed))
          .findAny()
          .map(table -> name + "." + table);
    } catch (Exception e) { // Spark throws checked exceptions that it does not declare.
      if (name.equals(TableName.DEFAULT_CATALOG)) {
        throw DocbergException.explain("look for the folder's files in the catalog " + name, e);
      }
      passOver("the catalog " + name, e);
      return Optional.empty();
    }
  }

  private List<TableIdentifier> tablesBelow(Catalog catalog, Namespace namespace) {
    List<TableIdentifier> tables = new ArrayList<>();
    try {
      if (!namespace.isEmpty()) {
        tables.addAll(catalog.listTables(namespace));
      }
      if (catalog instanceof SupportsNamespaces namespaces) {
        namespaces.listNamespaces(namespace).stream()
            // A catalog with one level of namespaces may list that level again.
            .filter(inner -> inner.length() > namespace.length())
            .forEach(inner -> tables.addAll(tablesBelow(catalog, inner)));
      }
    } catch (ForbiddenException denied) {
      passOver("the namespace " + namespace, denied);
    } catch (NoSuchNamespaceException goneOrFlat) {
      // Glue answers so when it is asked for the namespaces within one.
    }
    return tables;
  }

  private boolean holds(Catalog catalog, TableIdentifier name, Predicate<String> doomed) {
    try {
      catalog.invalidateTable(name);
      return new TableVersion(catalog.loadTable(name))
          .heldFiles().stream().map(Folders::parentOf).distinct().anyMatch(doomed);
    } catch (NoSuchTableException gone) {
      return false;
    } catch (RuntimeException e) {
      passOver("the table " + name, e);
      return false;
    }
  }

  private void passOver(String what, Exception failure) {
    warnings.warn(
        "The folder's files were not looked for in %s: %s"
            .formatted(what, DocbergException.rootCause(failure)));
  }
}
