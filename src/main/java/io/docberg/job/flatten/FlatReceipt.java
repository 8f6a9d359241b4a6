package io.docberg.job.flatten;

import io.docberg.job.command.Fields;
import io.docberg.job.command.Result;
import io.docberg.table.TableName;
import java.util.Locale;
import java.util.Map;

/**
 * One table that flattening wrote.
 *
 * @param path the JSON path of the values that are its rows
 */
public record FlatReceipt(
    TableName table, String path, long snapshotId, int columns, long rowsWritten)
    implements Result {
  public static final Fields<FlatReceipt> FIELDS =
      new Fields<FlatReceipt>()
          .text("table", FlatReceipt::table)
          .text("path", FlatReceipt::path)
          .count("snapshot_id", FlatReceipt::snapshotId)
          .count("columns", FlatReceipt::columns)
          .count("rows_written", FlatReceipt::rowsWritten);

  @Override
  public Map<String, Object> fields() {
    return FIELDS.values(this);
  }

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
