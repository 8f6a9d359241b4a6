package io.docberg.job.push;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.ingest.read.RejectSamples;
import io.docberg.job.command.Reporter;
import io.docberg.json.Bytes;
import io.docberg.json.InvalidRecord;
import io.docberg.json.frame.RecordCursor;
import io.docberg.json.normalize.Document;
import io.docberg.json.path.JsonPath;
import io.docberg.json.select.IdReader;
import io.docberg.output.remote.Checkpoint;
import io.docberg.output.remote.Checkpoint.FileMark;
import io.docberg.output.remote.ChunkFile;
import io.docberg.output.remote.ChunkUploader;
import io.docberg.output.remote.Journal;
import io.docberg.output.remote.RejectsFile;
import io.docberg.records.DocumentReader;
import io.docberg.records.csv.CsvDialect;
import io.docberg.source.MemberName;
import io.docberg.source.Storage;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.OpenRange;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Packs the records of one run into chunks, and hands each full chunk to the uploader. */
final class ChunkFiller implements Closeable {
  private final PushRequest request;
  private final Journal journal;
  private final ChunkUploader uploader;
  private final Reporter reporter;
  private final Checkpoint start;
  private final IdReader ids;
  private final RejectsFile rejects;
  private final Map<String, FileMark> marks;
  private final List<Message> firstRejects = new ArrayList<>();
  private @Nullable ChunkFile chunk;
  private long chunks;
  private long rowsWritten;
  private long bytesRead;
  private long recordsRead;
  private long rejected;

  ChunkFiller(
      PushRequest request,
      Checkpoint start,
      Journal journal,
      ChunkUploader uploader,
      Reporter reporter)
      throws IOException {
    this.request = request;
    this.journal = journal;
    this.uploader = uploader;
    this.reporter = reporter;
    this.start = start;
    this.ids =
        new IdReader(request.input().idFields().stream().map(JsonPath::parse).toList(), false);
    this.rejects = new RejectsFile(journal.rejectsFile(start.runId()), start.rejectBytes());
    this.marks = new HashMap<>(start.files());
  }

  /** Reads the files and sends all their chunks, which ends the run. */
  void sendAll(List<UnsentFiles.Item> items, Storage storage) {
    long totalBytes = items.stream().mapToLong(item -> item.file().size()).sum();
    DocumentReader reader = new DocumentReader(request.input().settings(), CsvDialect.DETECTED);
    try {
      for (UnsentFiles.Item item : items) {
        FilePacker packer = new FilePacker(item);
        FileRange whole = FileRange.whole(item.file(), request.input().format());
        try (OpenRange open =
            new OpenRange(whole, storage, bytes -> reportProgress(bytes, totalBytes))) {
          while (open.nextMember()) {
            packer.pack(open, reader);
          }
          open.skippedWarning().ifPresent(reporter::warn);
          open.finish();
        }
        packer.mark(true);
      }
      send(true);
      if (journal.done().rejected() > 0) {
        reporter.warn(describeRejects(journal.done()));
      }
    } catch (IOException | RuntimeException e) {
      boolean piped = items.stream().anyMatch(item -> !item.file().isRereadable());
      throw DocbergException.explain("push to " + request.table(), e)
          .followedBy(
              "This run has confirmed %,d rows in %s. %s"
                  .formatted(
                      rowsWritten,
                      request.table(),
                      piped
                          ? "Standard input cannot be resumed: another push would repeat them."
                          : "Another push of the same files resumes after them."));
    }
  }

  private void reportProgress(long bytes, long totalBytes) {
    bytesRead += bytes;
    reporter.progress(request.table(), bytesRead, totalBytes, recordsRead);
  }

  PushReceipt receipt(List<UnsentFiles.Item> sent, int filesListed, Duration elapsed) {
    return new PushReceipt(
        request.table(),
        start.runId(),
        sent.size(),
        filesListed - sent.size(),
        sent.stream().mapToLong(item -> item.mark().records()).sum(),
        rowsWritten,
        rejected,
        chunks,
        journal.done().rejected() > 0 ? Optional.of(rejects.path()) : Optional.empty(),
        elapsed);
  }

  @Override
  public void close() throws IOException {
    try (rejects) {
      if (chunk != null) {
        chunk.close();
      }
    }
  }

  private void send(boolean last) throws IOException {
    Checkpoint after =
        new Checkpoint(
            start.runId(),
            last,
            start.chunks() + chunks + (chunk == null ? 0 : 1),
            start.records() + recordsRead,
            start.rejected() + rejected,
            rejects.sync(),
            marks);
    requireFewRejects(after);
    ChunkFile full = chunk;
    chunk = null;
    if (full == null) {
      journal.reach(after);
      return;
    }
    full.close();
    uploader.deliver("chunk-" + after.chunks() + ".parquet", full.rows(), after);
    chunks++;
    rowsWritten += full.rows();
  }

  /** A sent chunk cannot be taken back, so the limit is held against the run's records so far. */
  private void requireFewRejects(Checkpoint run) {
    Optional<String> objection =
        request.input().maxRejects().excess(run.rejected(), run.records()).map(Message::toString);
    if (objection.isPresent()) {
      throw DocbergException.data(
          "Cannot push to %s: %s\n%s", request.table(), objection.get(), describeRejects(run));
    }
  }

  private String describeRejects(Checkpoint run) {
    return "%,d of %,d records were rejected; they are kept in %s%s"
        .formatted(run.rejected(), run.records(), rejects.path(), Message.join("", firstRejects));
  }

  /** Takes one file's records, and passes over those that an interrupted run dealt with. */
  private final class FilePacker {
    private final UnsentFiles.Item item;
    private long number;

    private FilePacker(UnsentFiles.Item item) {
      this.item = item;
    }

    /** Packs the member that the file is at. */
    void pack(OpenRange open, DocumentReader reader) throws IOException {
      if (!open.format().holdsDocuments()) {
        throw DocbergException.usage(
            "Cannot read %s as JSON or BSON: it is %s. `docberg load` takes it."
                .formatted(open.displayName(), open.format()));
      }
      try (RecordCursor<Document> records = reader.open(open, reporter, reporter)) {
        for (long inMember = 1; records.next(); inMember++) {
          if (number >= item.mark().records()) {
            try {
              add(records.record());
            } catch (InvalidRecord invalid) {
              reject(open.member(), inMember, records, invalid.reason());
            }
            recordsRead++;
          }
          number++;
        }
      }
    }

    private void add(Document document) throws IOException, InvalidRecord {
      Bytes id = ids.read(document);
      if (chunk != null && chunk.documentBytes() + document.length() > request.chunkSize()) {
        mark(false);
        send(false);
      }
      if (chunk == null) {
        chunk = new ChunkFile(journal.chunkFile());
      }
      chunk.add(
          Binary.fromReusedByteArray(id.array(), 0, id.length()),
          Binary.fromReusedByteArray(document.bytes(), 0, document.length()));
    }

    private void reject(String member, long inMember, RecordCursor<?> record, Message reason)
        throws IOException {
      rejects.add(
          MemberName.of(item.file().uri(), member),
          inMember,
          record.offset(),
          reason.toString(),
          record.raw());
      if (++rejected <= RejectSamples.COUNT) {
        firstRejects.add(
            RejectSamples.line(item.file(), member, inMember, record.offset(), reason));
      }
    }

    /** Notes how far the file is packed, for the next checkpoint. */
    void mark(boolean whole) {
      if (item.file().hasVersion() && (whole || number > 0)) {
        FileMark from = item.mark();
        marks.put(item.file().uri(), new FileMark(from.identity(), from.reading(), number, whole));
      }
    }
  }
}
