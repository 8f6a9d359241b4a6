package io.docberg.ingest;

import io.docberg.error.Warnings;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.rules.CheckedRules;
import io.docberg.table.rules.TableRules;
import io.docberg.table.upkeep.TableMaintenance;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;

/**
 * The rejects that a table got before it had masks, whose bytes and reasons may hold the values.
 */
final class EarlierRejects {
  private EarlierRejects() {}

  /**
   * Clears them, and their history, if this load gives the table its first masks. That precedes the
   * load's commit, so a load that dies in between clears them when it runs again.
   */
  static void mask(
      Catalogs catalogs,
      TableName table,
      CheckedRules checked,
      Optional<TableVersion> base,
      Warnings warnings) {
    boolean first = checked.had().masks().isEmpty();
    boolean unseen =
        base.filter(stored -> TableRules.predateVersions(stored.metadata().properties()))
            .isPresent();
    TableName name = RejectsTable.nameFor(table);
    if (checked.rules().masks().isEmpty()
        || !(first || unseen)
        || catalogs.find(name).filter(RejectsTable::fits).isEmpty()) {
      return;
    }
    catalogs.refresh(name);
    // What a reason quotes follows its first colon, quote or parenthesis.
    catalogs
        .spark()
        .sql(
            "UPDATE %s SET raw = NULL, reason = regexp_replace(reason, '(?s) ?[:\\\\x27\"(].*', ': [withheld]') WHERE %s"
                .formatted(name.sql(), first ? "true" : "raw IS NOT NULL"));
    Uncheck.run(() -> new TableMaintenance(catalogs, name, Duration.ZERO, warnings).run());
  }
}
