package io.docberg.job.flatten;

import io.docberg.job.command.DeclaredResult;
import io.docberg.job.command.Fields;
import io.docberg.table.TableName;
import java.util.Locale;

/**
 * One table that flattening wrote.
 *
 * @param path the JSON path of the values that are its rows
 */
public record FlatReceipt(
    TableName table, String path, long snapshotId, int columns, long rowsWritten)
    implements DeclaredResult {
  public static final Fields<FlatReceipt> FIELDS =
      new Fields<FlatReceipt>()
          .text("table", FlatReceipt::table)
          .text("path", FlatReceipt::path)
          .count("snapshot_id", FlatReceipt::snapshotId)
          .count("columns", FlatReceipt::columns)
          .count("rows_written", FlatReceipt::rowsWritten);

  @Override
  public String text() {
    return String.format(
        Locale.ROOT,
        "%,13d %-4s %5d columns  %s",
        rowsWritten,
        rowsWritten == 1 ? "row" : "rows",
        columns,
        table);
  }
}
