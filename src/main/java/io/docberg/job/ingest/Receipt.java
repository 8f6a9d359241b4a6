package io.docberg.job.ingest;

import io.docberg.ingest.LoadCounts;
import io.docberg.ingest.RejectsTable;
import io.docberg.job.command.Result;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The account of one load: {@code recordsRead = rowsWritten + rejected + superseded}.
 *
 * @param snapshotId absent where nothing was committed: in a dry run, or with every file skipped
 */
public record Receipt(
    TableName table,
    Action action,
    String loadId,
    Optional<Long> snapshotId,
    long filesLoaded,
    long filesSkipped,
    long recordsRead,
    long rejected,
    long superseded,
    double seconds)
    implements Result {

  public static Receipt of(
      TableName table, Action action, LoadCounts counts, Optional<Long> snapshotId) {
    return new Receipt(
        table,
        action,
        counts.loadId(),
        snapshotId,
        counts.filesLoaded(),
        counts.filesSkipped(),
        counts.records(),
        counts.rejected(),
        counts.superseded(),
        counts.seconds());
  }

  public long rowsWritten() {
    return recordsRead - rejected - superseded;
  }

  public Receipt committedAs(long snapshot) {
    return new Receipt(
        table,
        action,
        loadId,
        Optional.of(snapshot),
        filesLoaded,
        filesSkipped,
        recordsRead,
        rejected,
        superseded,
        seconds);
  }

  @Override
  public Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("table", table.toString());
    fields.put("action", action.toString());
    fields.put("load_id", loadId);
    fields.put("snapshot_id", snapshotId.orElse(null));
    fields.put("files_loaded", filesLoaded);
    fields.put("files_skipped", filesSkipped);
    fields.put("records_read", recordsRead);
    fields.put("rows_written", rowsWritten());
    fields.put("rejected", rejected);
    fields.put("superseded", superseded);
    fields.put("seconds", seconds);
    return fields;
  }

  @Override
  public String text() {
    return String.format(
        Locale.ROOT,
        """
        Table:         %s (%s)
        Load:          %s
        Snapshot:      %s
        Files:         %,d loaded, %,d skipped
        Records read:  %,d
        Rows written:  %,d
        Rejected:      %,d%s
        Superseded:    %,d
        Seconds:       %.1f""",
        table,
        action,
        loadId,
        snapshotId.map(String::valueOf).orElse("none, as nothing was written"),
        filesLoaded,
        filesSkipped,
        recordsRead,
        rowsWritten(),
        rejected,
        rejected > 0 && snapshotId.isPresent() ? ", kept in " + RejectsTable.nameFor(table) : "",
        superseded,
        seconds);
  }
}
