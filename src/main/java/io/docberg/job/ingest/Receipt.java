package io.docberg.job.ingest;

import io.docberg.ingest.LoadCounts;
import io.docberg.ingest.RejectsTable;
import io.docberg.job.command.DeclaredResult;
import io.docberg.job.command.Fields;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import java.util.Map;
import java.util.Optional;

/**
 * The account of one load: {@code recordsRead = rowsWritten + rejected + superseded}.
 *
 * @param misfits by column beside the document, the values that it could not hold
 * @param rowsDeleted the live rows that the load removed or replaced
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
    double seconds,
    Map<String, Long> misfits,
    long rowsDeleted)
    implements DeclaredResult {
  public static final Fields<Receipt> FIELDS =
      new Fields<Receipt>()
          .text("table", Receipt::table)
          .text("action", Receipt::action)
          .line("Table", "${table} (${action})")
          .text("load_id", Receipt::loadId)
          .shown("Load")
          .count("snapshot_id", Receipt::snapshotId)
          .line("Snapshot", Receipt::snapshotInWords)
          .count("files_loaded", Receipt::filesLoaded)
          .count("files_skipped", Receipt::filesSkipped)
          .line("Files", "${files_loaded} loaded, ${files_skipped} skipped")
          .count("records_read", Receipt::recordsRead)
          .shown("Records read")
          .count("rows_written", Receipt::rowsWritten)
          .shown("Rows written")
          .count("rejected", Receipt::rejected)
          .line("Rejected", Receipt::rejectsInWords)
          .count("superseded", Receipt::superseded)
          .shown("Superseded")
          .seconds(Receipt::seconds)
          .structure("misfits", Receipt::misfits)
          .shownIfAny("Misfits")
          .count("rows_deleted", Receipt::rowsDeleted)
          .shownIfAny("Rows deleted");

  /** Of a load that only added rows, and had no misfits. */
  public Receipt(
      TableName table,
      Action action,
      String loadId,
      Optional<Long> snapshotId,
      long filesLoaded,
      long filesSkipped,
      long recordsRead,
      long rejected,
      long superseded,
      double seconds) {
    this(
        table,
        action,
        loadId,
        snapshotId,
        filesLoaded,
        filesSkipped,
        recordsRead,
        rejected,
        superseded,
        seconds,
        Map.of(),
        0);
  }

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
        counts.seconds(),
        counts.misfits(),
        counts.rowsDeleted());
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
        seconds,
        misfits,
        rowsDeleted);
  }

  public String snapshotInWords() {
    return snapshotId.map(String::valueOf).orElse("none, as nothing was written");
  }

  private String rejectsInWords() {
    return FIELDS.fill("${rejected}", this)
        + (rejected > 0 && snapshotId.isPresent()
            ? ", kept in " + RejectsTable.nameFor(table)
            : "");
  }
}
