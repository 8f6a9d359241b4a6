package io.docberg.layout;

import io.docberg.source.ReadPlan;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.ledger.Ledger;
import io.docberg.table.merge.MergeRule;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/** How a job lays records out in its table: all that an ingestion leaves to the job. */
public interface Layout {
  /** Picks the layout for a table's state, or refuses the table. */
  @FunctionalInterface
  interface Chooser {
    Layout choose(Optional<Table> existing, Ledger ledger);
  }

  /** The table that these ranges need. May read them to find out. */
  TableDefinition definition(ReadPlan plan);

  /** Makes rows of the table's schema. */
  RowSource rows(Schema schema);

  /** How rows of this schema are merged. Asked only under that action. */
  default MergeRule mergeRule(Schema schema) {
    throw new UnsupportedOperationException("This layout does not merge");
  }

  /** What the table is to remember. Only an overwrite may change a remembered value. */
  default Map<String, String> settings() {
    return Map.of();
  }
}
