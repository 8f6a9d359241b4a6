package io.docberg.layout;

import io.docberg.source.ReadPlan;
import io.docberg.source.SourceFile;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.ledger.Ledger;
import io.docberg.table.merge.MergeRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/** How a job lays records out in its table: all that an ingestion leaves to the job. */
public interface Layout {
  /** Picks the layout for a table's state and a source's files, or refuses the table. */
  @FunctionalInterface
  interface Chooser {
    Layout choose(Optional<Table> existing, Ledger ledger, List<SourceFile> files);
  }

  /** The table that these ranges need. May read them to find out. */
  TableDefinition definition(ReadPlan plan);

  /** Makes rows for a table with these columns and properties. */
  RowSource rows(Schema schema, Map<String, String> properties);

  /** Whether the job has the merge action at all. */
  default boolean offersMerge() {
    return true;
  }

  /** Whether an append is to be a merge too, since its rows must not stand beside newer ones. */
  default boolean mergesAppends() {
    return false;
  }

  /** How rows of this schema are merged. Asked only for a merge. */
  default MergeRule mergeRule(Schema schema) {
    throw new UnsupportedOperationException("This layout does not merge");
  }

  /** What the table is to remember. Only an overwrite may change a remembered value. */
  default Map<String, String> settings() {
    return Map.of();
  }
}
