package io.docberg.job.ingest;

import com.google.common.collect.ImmutableMap;
import io.docberg.error.Message;
import io.docberg.ingest.LoadCounts;
import io.docberg.ingest.RejectsTable;
import io.docberg.job.command.DeclaredResult;
import io.docberg.job.command.Fields;
import io.docberg.json.shape.PathKinds;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The account of one load: {@code recordsRead = rowsWritten + rejected + superseded + filtered}.
 *
 * @param misfits by column beside the document, the values that it could not hold
 * @param rowsDeleted the live rows that the load removed or replaced
 * @param filesDamaged the URIs of the files that the load found damaged, and went on without
 * @param drift the paths and kinds of value that the table had not had, if the load looked
 * @param filtered the records that the table's rules kept out, such as those of erased documents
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
    long rowsDeleted,
    List<String> filesDamaged,
    List<PathKinds.Drift> drift,
    long filtered)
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
          .shownIfAny("Rows deleted")
          .structure("files_damaged", Receipt::filesDamaged)
          .line("Damaged files", receipt -> sizeIfAny(receipt.filesDamaged))
          .structure("drift", Receipt::driftAsFields)
          .line("Drift", receipt -> sizeIfAny(receipt.drift))
          .count("filtered", Receipt::filtered)
          .shownIfAny("Filtered");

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
        counts.rowsDeleted(),
        counts.filesDamaged(),
        counts.drift(),
        counts.filtered());
  }

  public long rowsWritten() {
    return recordsRead - rejected - superseded - filtered;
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
        rowsDeleted,
        filesDamaged,
        drift,
        filtered);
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

  private List<Map<String, String>> driftAsFields() {
    return drift.stream()
        .<Map<String, String>>map(news -> ImmutableMap.of("path", news.path(), "type", news.type()))
        .toList();
  }

  /** Warnings name them. */
  private static String sizeIfAny(List<?> list) {
    return list.isEmpty() ? "" : Message.of("%,d", list.size()).toString();
  }
}
