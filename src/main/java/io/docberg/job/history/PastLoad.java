package io.docberg.job.history;

import io.docberg.error.DocbergException;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Result;
import io.docberg.table.Catalogs;
import io.docberg.table.LoadEntry;
import io.docberg.table.LoadedFile;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.ledger.Ledger;
import java.text.NumberFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One load from a table's record. */
public record PastLoad(LoadEntry entry, boolean listsFiles) implements Result {

  /** The loads behind a table's present rows, oldest first. A rollback takes loads away. */
  public static List<PastLoad> of(JobContext context, TableName table, boolean listsFiles) {
    return of(context, table, listsFiles, Optional.empty());
  }

  /** The same for a branch, which must exist. */
  public static List<PastLoad> of(
      JobContext context, TableName table, boolean listsFiles, Optional<String> branch) {
    Catalogs catalogs = new Catalogs(context.spark());
    TableVersion version = catalogs.version(catalogs.require(table), branch);
    if (!branch.orElse(version.branch()).equals(version.branch())) {
      throw DocbergException.usage("Cannot read %s: it has no branch %s.", table, branch.get());
    }
    Ledger ledger = Ledger.of(Optional.of(version));
    ledger.caveat().ifPresent(context.reporter()::warn);
    return ledger.loads().stream().map(entry -> new PastLoad(entry, listsFiles)).toList();
  }

  @Override
  public Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>(entry.receipt());
    fields.put("committed_at", entry.time());
    if (listsFiles) {
      fields.put("files", entry.files().stream().map(PastLoad::fieldsOf).toList());
    }
    return fields;
  }

  @Override
  public String text() {
    Map<String, Object> receipt = entry.receipt();
    StringBuilder text =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "%s  %s  load %s  snapshot %s\n"
                    + "  files: %s loaded, %s skipped;"
                    + " records: %s read, %s written, %s rejected, %s superseded; %s s",
                entry.time(),
                receipt.get("action"),
                receipt.get("load_id"),
                receipt.get("snapshot_id"),
                count("files_loaded"),
                count("files_skipped"),
                count("records_read"),
                count("rows_written"),
                count("rejected"),
                count("superseded"),
                receipt.get("seconds")));
    if (listsFiles) {
      entry
          .files()
          .forEach(
              file ->
                  text.append(
                      String.format(Locale.ROOT, "\n    %s (%,d bytes)", file.uri(), file.size())));
    }
    return text.toString();
  }

  private String count(String field) {
    return NumberFormat.getIntegerInstance(Locale.ROOT).format(entry.receipt().get(field));
  }

  private static Map<String, Object> fieldsOf(LoadedFile file) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("uri", file.uri());
    fields.put("size", file.size());
    fields.put("version", file.version());
    return fields;
  }
}
