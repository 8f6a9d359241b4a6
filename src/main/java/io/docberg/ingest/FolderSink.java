package io.docberg.ingest;

import io.docberg.error.Message;
import io.docberg.layout.RowSource;
import io.docberg.layout.chunk.ChunkFiles;
import io.docberg.layout.chunk.ChunkTable;
import io.docberg.output.RejectLine;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.range.FileRange;
import io.docberg.spark.Tasks;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes what one task reads to a staging folder: chunks to gzipped files, rejects to a plain one.
 * It counts them as the sink of a dry run does.
 */
public final class FolderSink extends TaskSink {
  /**
   * What a task wrote.
   *
   * @param rejectFiles one file, if there are rejects
   */
  public record Report(
      TaskReport counts, List<Path> chunkFiles, List<Path> rejectFiles, Set<Message> warnings)
      implements Serializable {}

  private final List<FileRange> task;
  private final FileSystem fileSystem;
  private final ChunkFiles chunkFiles;
  private final Path rejectFile;
  private final Set<Message> warnings = new LinkedHashSet<>();
  private @Nullable OutputStream rejects;

  private FolderSink(List<FileRange> task, FileSystem fileSystem, Path staging, ChunkFiles files) {
    super(
        Optional.empty(), new ReadProgress.Meter("", 0), row -> files.write(ChunkTable.chunk(row)));
    this.task = task;
    this.fileSystem = fileSystem;
    this.chunkFiles = files;
    this.rejectFile = new Path(staging, UUID.randomUUID().toString());
  }

  /** What each task of a split does with its whole files. */
  public static Tasks.Work<List<FileRange>, Report> work(
      Storage storage, Path staging, RowSource rows) {
    return task -> {
      try (storage) {
        FileSystem fileSystem = storage.fileSystem(staging);
        ChunkFiles chunks = new ChunkFiles(fileSystem, staging, ChunkFiles.FILE_SIZE);
        try (FolderSink sink = new FolderSink(task, fileSystem, staging, chunks)) {
          return ReadStage.readOnce(task, files -> sink.report(sink.readAll(files, storage, rows)));
        }
      }
    };
  }

  private Report report(TaskReport counts) throws IOException {
    return new Report(
        counts, chunkFiles.finish(), rejects == null ? List.of() : List.of(rejectFile), warnings);
  }

  @Override
  public void endRecord() {
    chunkFiles.endRecord();
    super.endRecord();
  }

  @Override
  public void reject(long offset, Message reason, byte[] raw) throws IOException {
    chunkFiles.withdraw();
    // A split's messages give no offsets.
    super.reject(NO_OFFSET, reason, raw);
    if (rejects == null) {
      rejects = fileSystem.create(rejectFile);
    }
    String file = task.get(range - task.get(0).index()).file().uri();
    rejects.write(
        RejectLine.of(
            SourceFile.nameOf(file, member),
            recordsInRange - recordsBeforeMember,
            offset,
            reason.toString(),
            raw));
  }

  @Override
  public void warn(Message message) {
    warnings.add(message);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(chunkFiles, rejects);
  }
}
