package io.docberg.table;

import io.docberg.error.DocbergException;
import io.docberg.error.Warnings;
import io.docberg.spark.version.Scala;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.commons.lang3.stream.Streams;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;

/**
 * Visits every table in the Iceberg catalogs that a session's settings name.
 *
 * @param home the catalog that must answer. What others fail to show, and what any forbids or has
 *     lost, is named in a warning.
 */
public record CatalogWalk(
    Catalogs catalogs, String home, BiConsumer<TableName, Table> visitor, Warnings warnings) {
  private static final Pattern CATALOG = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");

  public void run() {
    Set<String> names = new LinkedHashSet<>(List.of(home));
    RuntimeConfig settings = catalogs.spark().conf();
    Streams.of(Scala.iterator(settings.getAll().keysIterator()))
        .sorted()
        .map(CATALOG::matcher)
        .filter(
            key ->
                key.matches() && settings.get(key.group()).matches(".*\\.Spark(Session)?Catalog"))
        .map(key -> key.group(1))
        // Iceberg adds this one by itself, as a stand-in.
        .filter(name -> !name.equals("default_iceberg"))
        .forEach(names::add);
    names.forEach(name -> attempt(name, List.of(), () -> visit(name, List.of())));
  }

  private void visit(String catalog, List<String> namespace) throws Exception {
    TableName any = new TableName(catalog, namespace, "any");
    for (TableName name : namespace.isEmpty() ? List.<TableName>of() : catalogs.siblings(any)) {
      attempt(
          catalog,
          ListUtils.union(namespace, List.of(name.name())),
          () -> catalogs.find(name).ifPresent(table -> visitor.accept(name, table)));
    }
    if (catalogs.plugin(any) instanceof SupportsNamespaces namespaces) {
      for (String[] inner : namespaces.listNamespaces(namespace.toArray(String[]::new))) {
        if (inner.length > namespace.size()) {
          attempt(catalog, List.of(inner), () -> visit(catalog, List.of(inner)));
        }
      }
    }
  }

  private void attempt(String catalog, List<String> place, FailableRunnable<Exception> step) {
    try {
      step.run();
    } catch (Exception e) {
      boolean lasting =
          e instanceof ForbiddenException
              || e instanceof NotFoundException
              || e instanceof BadRequestException
              || e instanceof NoSuchNamespaceException
              || e instanceof AnalysisException
              || (e instanceof DocbergException ours
                  && ours.fault() == DocbergException.Fault.USAGE);
      if (catalog.equals(home) && !lasting) {
        throw ExceptionUtils.asRuntimeException(e);
      }
      warnings.warn(
          "%s could not be read, and was passed over: %s"
              .formatted(
                  String.join(".", ListUtils.union(List.of(catalog), place)),
                  DocbergException.rootCause(e)));
    }
  }
}
