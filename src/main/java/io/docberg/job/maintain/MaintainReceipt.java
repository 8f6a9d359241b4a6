package io.docberg.job.maintain;

import io.docberg.job.command.DeclaredResult;
import io.docberg.job.command.Fields;
import io.docberg.table.TableName;
import io.docberg.table.upkeep.TableMaintenance;

/** What maintenance did to one table. */
public record MaintainReceipt(
    TableName table, TableMaintenance.MaintenanceResult outcome, double seconds)
    implements DeclaredResult {
  public static final Fields<MaintainReceipt> FIELDS =
      new Fields<MaintainReceipt>()
          .text("table", MaintainReceipt::table)
          .shown("Table")
          .count("files_before", receipt -> receipt.outcome.before().files())
          .count("files_after", receipt -> receipt.outcome.after().files())
          .line("Files", "${files_before}, now ${files_after}")
          .count("bytes_before", receipt -> receipt.outcome.before().bytes())
          .count("bytes_after", receipt -> receipt.outcome.after().bytes())
          .line("Bytes", "${bytes_before}, now ${bytes_after}")
          .count("snapshots_before", receipt -> receipt.outcome.before().snapshots())
          .count("snapshots_after", receipt -> receipt.outcome.after().snapshots())
          .line("Snapshots", "${snapshots_before}, now ${snapshots_after}")
          .count("tombstones_dropped", receipt -> receipt.outcome.tombstones())
          .shownIfAny("Tombstones")
          .count("orphans_removed", receipt -> receipt.outcome.orphans())
          .shownIfAny("Orphans")
          .seconds(MaintainReceipt::seconds)
          .count("files_refilled", receipt -> receipt.outcome.refilled())
          .shownIfAny("Files refilled");
}
