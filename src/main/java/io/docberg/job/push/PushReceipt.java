package io.docberg.job.push;

import io.docberg.job.command.DeclaredResult;
import io.docberg.job.command.Fields;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * What one run of a push did.
 *
 * @param recordsResumed records of unfinished files that an interrupted run had dealt with
 */
public record PushReceipt(
    String table,
    String runId,
    long filesLoaded,
    long filesSkipped,
    long recordsResumed,
    long rowsWritten,
    long rejected,
    long chunks,
    Optional<Path> rejectsFile,
    Duration elapsed)
    implements DeclaredResult {
  public static final Fields<PushReceipt> FIELDS =
      new Fields<PushReceipt>()
          .text("table", PushReceipt::table)
          .text("run_id", PushReceipt::runId)
          .count("files_loaded", PushReceipt::filesLoaded)
          .count("files_skipped", PushReceipt::filesSkipped)
          .count("records_resumed", PushReceipt::recordsResumed)
          .count("records_read", PushReceipt::recordsRead)
          .count("rows_written", PushReceipt::rowsWritten)
          .count("rejected", PushReceipt::rejected)
          .count("chunks", PushReceipt::chunks)
          .text("rejects_file", PushReceipt::rejectsFile)
          .seconds(push -> push.elapsed().toMillis() / 1000.0);

  public long recordsRead() {
    return rowsWritten + rejected;
  }

  @Override
  public String text() {
    return FIELDS.fill(
        """
        Pushed to ${table} in ${seconds} s
          files    ${files_loaded} sent, ${files_skipped} skipped
          records  ${records_read} read, ${rows_written} written, ${rejected} rejected%s
          chunks   ${chunks}"""
            .formatted(
                recordsResumed == 0 ? "" : ", after ${records_resumed} of the interrupted run"),
        this);
  }
}
