package io.docberg.job.erase;

import io.docberg.job.command.DeclaredResult;
import io.docberg.job.command.Fields;
import io.docberg.table.TableName;
import java.util.Optional;

/**
 * What an erasure removed. The counts of rows are of those that their tables showed.
 *
 * @param snapshotId where the table's history now starts; absent if the table got no snapshot
 * @param idsErased also those that were found only in history
 */
public record EraseReceipt(
    TableName table,
    Optional<Long> snapshotId,
    long idsErased,
    long rowsDeleted,
    long rejectsDeleted,
    long flatRowsDeleted,
    long filesDeleted,
    double seconds)
    implements DeclaredResult {
  public static final Fields<EraseReceipt> FIELDS =
      new Fields<EraseReceipt>()
          .text("table", EraseReceipt::table)
          .shown("Table")
          .count("snapshot_id", EraseReceipt::snapshotId)
          .line("Snapshot", receipt -> receipt.snapshotId.map(String::valueOf).orElse(""))
          .count("ids_erased", EraseReceipt::idsErased)
          .shown("Ids erased")
          .count("rows_deleted", EraseReceipt::rowsDeleted)
          .shown("Rows deleted")
          .count("rejects_deleted", EraseReceipt::rejectsDeleted)
          .shownIfAny("Rejects")
          .count("flat_rows_deleted", EraseReceipt::flatRowsDeleted)
          .shownIfAny("Flat rows")
          .count("files_deleted", EraseReceipt::filesDeleted)
          .shownIfAny("Files deleted")
          .seconds(EraseReceipt::seconds);
}
