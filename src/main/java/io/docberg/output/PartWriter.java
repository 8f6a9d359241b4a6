package io.docberg.output;

import io.docberg.output.OutputFolder.Staged;
import io.docberg.source.Storage;
import io.docberg.spark.Tasks;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Writes one task's rows to the staging folder. Each attempt has a file of its own, and only that
 * of the attempt whose result Spark takes is ever published.
 *
 * @param suffix what follows the number in the final name of each file
 */
public record PartWriter(Storage storage, Path staging, String suffix, RowWriter.Factory writers)
    implements Tasks.Work<Iterator<InternalRow>, List<PartWriter.WrittenPart>> {

  /** A finished file. */
  public record WrittenPart(Staged file, long rows, long bytes) implements Serializable {}

  @Override
  public List<WrittenPart> run(Iterator<InternalRow> rows) throws IOException {
    if (!rows.hasNext()) {
      return List.of();
    }
    TaskContext task = TaskContext.get();
    try (storage) {
      return List.of(write(task.partitionId(), "attempt-" + task.taskAttemptId(), rows));
    }
  }

  /** A file of no rows, so that the export of an empty table still tells its columns. */
  public WrittenPart writeEmpty() throws IOException {
    return write(0, "empty", Collections.emptyIterator());
  }

  private WrittenPart write(int number, String attempt, Iterator<InternalRow> rows)
      throws IOException {
    Path staged = new Path(staging, attempt);
    FileSystem fileSystem = storage.fileSystem(staged);
    long count = 0;
    try (RowWriter writer = writers.create(fileSystem, staged)) {
      for (; rows.hasNext(); count++) {
        writer.rows().accept(rows.next());
      }
    }
    String name = String.format(Locale.ROOT, "part-%05d%s", number, suffix);
    return new WrittenPart(
        new Staged(staged, name), count, fileSystem.getFileStatus(staged).getLen());
  }
}
