package io.docberg.job.split;

import io.docberg.job.command.Result;
import io.docberg.job.ingest.Receipt;
import io.docberg.layout.chunk.ChunkFolder;
import io.docberg.table.Action;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The account of one split. As in a load, {@code rows_written} counts the good records. */
public sealed interface SplitReceipt extends Result {
  long chunksWritten();

  /** Of a split into a table. */
  record OfTable(Receipt load, long chunksWritten) implements SplitReceipt {
    @Override
    public Map<String, Object> fields() {
      Map<String, Object> fields = new LinkedHashMap<>(load.fields());
      fields.put("chunks_written", chunksWritten);
      return fields;
    }

    @Override
    public String text() {
      return String.format(
          Locale.ROOT,
          """
              Table:         %s (%s)
              Snapshot:      %s
              Files:         %,d split, %,d skipped
              Records read:  %,d
              Rejected:      %,d
              Chunks:        %,d
              Seconds:       %.1f""",
          load.table(),
          load.action(),
          load.snapshotId().map(String::valueOf).orElse("none, as nothing was written"),
          load.filesLoaded(),
          load.filesSkipped(),
          load.recordsRead(),
          load.rejected(),
          chunksWritten,
          load.seconds());
    }

    @Override
    public Optional<String> suggestion() {
      return Optional.of(load.table().toString())
          .filter(name -> !name.contains("`"))
          .map(name -> "flatten --table " + name + " --into " + name + "_flat");
    }
  }

  /**
   * Of a split into a folder.
   *
   * @param filesWritten the files of chunks
   */
  record OfFolder(
      String path,
      Action action,
      long filesLoaded,
      long recordsRead,
      long rejected,
      long chunksWritten,
      long filesWritten,
      double seconds)
      implements SplitReceipt {
    @Override
    public Map<String, Object> fields() {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("path", path);
      fields.put("action", action.toString());
      fields.put("files_loaded", filesLoaded);
      fields.put("records_read", recordsRead);
      fields.put("rows_written", recordsRead - rejected);
      fields.put("rejected", rejected);
      fields.put("chunks_written", chunksWritten);
      fields.put("files_written", filesWritten);
      fields.put("seconds", seconds);
      return fields;
    }

    @Override
    public String text() {
      return String.format(
          Locale.ROOT,
          """
          Folder:        %s
          Files:         %,d split, %,d written, and %s
          Records read:  %,d
          Rejected:      %,d
          Chunks:        %,d
          Seconds:       %.1f""",
          path,
          filesLoaded,
          filesWritten,
          ChunkFolder.SCRIPT,
          recordsRead,
          rejected,
          chunksWritten,
          seconds);
    }
  }
}
