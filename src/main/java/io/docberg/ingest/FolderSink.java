package io.docberg.ingest;

import io.docberg.error.Message;
import io.docberg.layout.RowSink;
import io.docberg.layout.RowSource;
import io.docberg.layout.chunk.ChunkFiles;
import io.docberg.layout.chunk.ChunkTable;
import io.docberg.output.RejectLine;
import io.docberg.source.FileRange;
import io.docberg.source.OpenRange;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.spark.Tasks;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Writes what one task reads to a staging folder: chunks to gzipped files, rejects to a plain one.
 */
public final class FolderSink implements RowSink, Closeable {
  /**
   * What a task wrote.
   *
   * @param rejectFiles one file, if there are rejects
   * @param firstRejects in words
   */
  public record Report(
      long records,
      long rejected,
      long chunks,
      List<Path> chunkFiles,
      List<Path> rejectFiles,
      List<Message> firstRejects,
      Set<Message> warnings)
      implements Serializable {}

  private final Storage storage;
  private final FileSystem fileSystem;
  private final ChunkFiles chunkFiles;
  private final Path rejectFile;
  private final List<Message> firstRejects = new ArrayList<>();
  private final Set<Message> warnings = new LinkedHashSet<>();
  private @Nullable OutputStream rejects;
  private SourceFile file = SourceFile.STANDARD_INPUT;
  private long recordsInFile;
  private long rejected;
  private long chunks;
  private long openChunks;

  private FolderSink(Storage storage, Path staging) throws IOException {
    this.storage = storage;
    this.fileSystem = storage.fileSystem(staging);
    this.chunkFiles = new ChunkFiles(fileSystem, staging, ChunkFiles.FILE_SIZE);
    this.rejectFile = new Path(staging, UUID.randomUUID().toString());
  }

  /** What each task of a split does. */
  public static Tasks.Work<List<FileRange>, Report> work(
      Storage storage, Path staging, RowSource rows) {
    return task -> {
      try (storage;
          FolderSink sink = new FolderSink(storage, staging)) {
        return ReadStage.readOnce(task, files -> sink.readAll(files, rows));
      }
    };
  }

  private Report readAll(List<FileRange> wholeFiles, RowSource source) throws IOException {
    RowSource.RangeReader reader = source.open(this);
    long records = 0;
    for (FileRange range : wholeFiles) {
      file = range.file();
      recordsInFile = 0;
      try (OpenRange open = new OpenRange(range, storage, bytes -> Tasks.stopIfCancelled())) {
        reader.read(open);
        open.finish();
      }
      records += recordsInFile;
    }
    List<Path> rejectFiles = rejected == 0 ? List.of() : List.of(rejectFile);
    return new Report(
        records, rejected, chunks, chunkFiles.finish(), rejectFiles, firstRejects, warnings);
  }

  @Override
  public void row(InternalRow row, BitSet absent) throws IOException {
    part(row);
    endRecord();
  }

  @Override
  public void part(InternalRow row) throws IOException {
    chunkFiles.write(ChunkTable.chunk(row));
    openChunks++;
  }

  @Override
  public void endRecord() {
    chunkFiles.endRecord();
    chunks += openChunks;
    openChunks = 0;
    recordsInFile++;
  }

  @Override
  public void reject(long offset, Message reason, byte[] raw) throws IOException {
    chunkFiles.withdraw();
    openChunks = 0;
    endRecord();
    if (rejected++ < RejectSamples.COUNT) {
      firstRejects.add(RejectSamples.line(file, recordsInFile, NO_OFFSET, reason));
    }
    if (rejects == null) {
      rejects = fileSystem.create(rejectFile);
    }
    rejects.write(RejectLine.of(file.uri(), recordsInFile, offset, reason.toString(), raw));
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
