package io.docberg.job.alter;

import io.docberg.job.command.Result;
import io.docberg.table.TableName;
import java.util.Map;
import java.util.Optional;

/**
 * What a table has after {@code alter}.
 *
 * @param snapshotId absent if the table was as asked
 * @param rowsWritten 0 where the change needed no row written anew
 */
public record AlterReceipt(
    TableName table,
    Optional<Long> snapshotId,
    String columns,
    String partitionBy,
    long rowsWritten,
    Map<String, Long> misfits,
    double seconds)
    implements Result {
  @Override
  public Map<String, Object> fields() {
    return Map.of("rows_written", rowsWritten, "misfits", misfits);
  }

  @Override
  public String text() {
    return "";
  }
}
