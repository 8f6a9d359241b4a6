package io.docberg.layout;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.table.commit.TableDefinition;
import java.util.Optional;
import org.apache.iceberg.Table;

/**
 * What the user asked a table to have beside its records. What is absent stays as the table has it.
 *
 * @param columns a list of paths with types, or {@code auto} or {@code none}
 * @param partitionBy a list of columns and transforms, or {@code none}
 */
public record TableOptions(
    Optional<String> columns, Optional<Boolean> lineage, Optional<String> partitionBy) {

  /** The refusal of a load that asks for something else than its table has. */
  public static DocbergException conflict(
      String table, String option, Object wanted, Object present) {
    return DocbergException.usage(
        "Cannot load %s with %s: the table has %s. Leave the option out, or change the table with `docberg alter`.",
        table, Message.option(option, wanted), present);
  }

  public Optional<Partitioning> partitioning() {
    return partitionBy.map(Partitioning::parse);
  }

  /** Refuses a table whose lineage or partitions are not those that were asked for. */
  public void requireIn(Table table) {
    boolean has = Lineage.isIn(table.properties());
    if (lineage.orElse(has) != has) {
      throw conflict(table.name(), "lineage", !has, has ? "lineage" : "no lineage");
    }
    Partitioning present = Partitioning.of(table.spec());
    if (!partitioning().map(wanted -> wanted.isSameAs(present)).orElse(true)) {
      throw conflict(
          table.name(),
          "partition-by",
          partitionBy.orElseThrow(),
          present.terms().isEmpty() ? "no partitions" : present);
    }
  }

  /** A new table with the lineage and partitions that were asked for. */
  public TableDefinition addTo(TableDefinition table) {
    TableDefinition traced =
        lineage.orElse(false)
            ? table.withSchema(Lineage.addTo(table.schema())).with(Lineage.PROPERTIES)
            : table;
    return partitioning().map(terms -> traced.withSpec(terms.bind(traced.schema()))).orElse(traced);
  }
}
