package io.docberg.table;

import io.docberg.error.DocbergException;
import io.docberg.error.Warnings;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ForbiddenException;

/** Searches every Iceberg table of a session's catalogs for files that are about to be deleted. */
public record HeldFiles(Catalogs catalogs, Warnings warnings) {

  /**
   * The name of a table that has, in any snapshot, a file in one of some folders. What the session
   * cannot open is skipped with a warning, unless that is the whole default catalog.
   *
   * @param toDelete tells by its location whether a folder is one of them, on any thread
   */
  public Optional<String> holderOf(Predicate<String> toDelete) {
    Warnings skipped = gap -> warnings.warn("In the search for the folder's files, %s", gap);
    try {
      return new CatalogWalk(
              catalogs,
              TableName.DEFAULT_CATALOG,
              ForbiddenException.class::isInstance,
              any -> true,
              skipped)
              .collect(
                  (catalog, name, table) ->
                      Optional.of(catalog + "." + name).filter(any -> holds(table, toDelete)))
              .stream()
              .findFirst();
    } catch (Exception e) { // Spark throws checked exceptions that it does not declare.
      throw DocbergException.explain(
          "look for the folder's files in the catalog " + TableName.DEFAULT_CATALOG, e);
    }
  }

  private static boolean holds(Table table, Predicate<String> toDelete) {
    return new TableVersion(table)
        .heldFiles().stream().map(Folders::parentOf).distinct().anyMatch(toDelete);
  }
}
