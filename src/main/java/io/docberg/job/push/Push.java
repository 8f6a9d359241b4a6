package io.docberg.job.push;

import io.docberg.error.DocbergException;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Reporter;
import io.docberg.output.remote.BearerTokens;
import io.docberg.output.remote.Courier;
import io.docberg.output.remote.JdbcDrivers;
import io.docberg.output.remote.JdbcSession;
import io.docberg.output.remote.Journal;
import io.docberg.output.remote.RemoteTable;
import io.docberg.output.remote.Retries;
import io.docberg.output.remote.Stage;
import io.docberg.records.DocumentReader;
import io.docberg.source.FileRange;
import io.docberg.source.Listing;
import io.docberg.source.OpenRange;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.sql.Driver;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/** Sends documents to a warehouse that takes only staged uploads. Starts no Spark session. */
public final class Push {
  private final Instant started = Instant.now();
  private final PushRequest request;
  private final Storage storage;
  private final Reporter reporter;
  private long bytesRead;

  private Push(PushRequest request, Storage storage, Reporter reporter) {
    this.request = request;
    this.storage = storage;
    this.reporter = reporter;
  }

  public static PushReceipt run(JobContext context, PushRequest request) {
    try (Storage storage = new Storage(context.hadoop().get(), request.input().access())) {
      return new Push(request, storage, context.reporter()).run();
    } catch (IOException | UncheckedIOException e) {
      throw DocbergException.explain("push to " + request.table(), e);
    } finally {
      context.reporter().finished(request.table());
    }
  }

  private PushReceipt run() throws IOException {
    List<SourceFile> files = Listing.list(storage, request.input().sources());
    files.forEach(file -> UnsentFiles.formatOf(file, request.input()));
    PushRequest.Warehouse warehouse = request.warehouse();
    Driver driver = JdbcDrivers.find(warehouse.jdbcUrl(), warehouse.jdbcDriver());
    warnOfPlainText(warehouse.api());
    BearerTokens tokens = new BearerTokens(warehouse.tokenCommand(), InstantSource.system());
    Backoff backoff = request.backoff();
    Retries retries =
        new Retries(backoff.attempts(), backoff::pauseAfter, backoff.cap(), tokens, reporter::warn);
    try (Journal journal =
            Journal.open(request.stateFolder(), request.table(), warehouse.jdbcUrl());
        JdbcSession session =
            new JdbcSession(driver, warehouse.jdbcUrl(), warehouse.jdbcUser(), tokens)) {
      RemoteTable table = new RemoteTable(request.table(), session, retries);
      table.prepare();
      request.view().ifPresent(table::prepareView);
      Stage stage = new Stage(warehouse.api(), warehouse.stage(), tokens);
      Courier courier = new Courier(stage, table, journal, request.register());

      courier.settle();
      UnsentFiles unsent = UnsentFiles.of(files, request.input(), journal.done());
      try (ChunkFiller filler =
          new ChunkFiller(request, unsent.start(), journal, courier, reporter)) {
        send(unsent.items(), filler);
        return filler.receipt(
            unsent.items(), files.size(), Duration.between(started, Instant.now()));
      }
    }
  }

  private void send(List<UnsentFiles.Item> items, ChunkFiller filler) {
    long totalBytes = items.stream().mapToLong(item -> item.file().size()).sum();
    DocumentReader reader = new DocumentReader(request.input().settings());
    try {
      for (UnsentFiles.Item item : items) {
        ChunkFiller.FileSink sink = filler.sinkFor(item);
        FileRange whole = FileRange.whole(item.file(), item.format());
        try (OpenRange open =
            new OpenRange(whole, storage, bytes -> reportProgress(bytes, totalBytes, filler))) {
          reader.read(open, sink, sink);
          open.finish();
        }
        sink.mark(true);
      }
      filler.finish();
    } catch (IOException | RuntimeException e) {
      boolean piped = items.stream().anyMatch(item -> item.file().isStandardInput());
      throw DocbergException.explain("push to " + request.table(), e)
          .followedBy(
              "This run has confirmed %,d rows in %s. %s"
                  .formatted(
                      filler.rowsWritten(),
                      request.table(),
                      piped
                          ? "Standard input cannot be resumed: another push would repeat them."
                          : "Another push of the same files resumes after them."));
    }
  }

  private void reportProgress(long bytes, long totalBytes, ChunkFiller filler) {
    bytesRead += bytes;
    reporter.progress(request.table(), bytesRead, totalBytes, filler.recordsRead());
  }

  private void warnOfPlainText(URI api) {
    if (api.getScheme().equals("http") && !api.getHost().matches("localhost|127[.\\d]+|\\[::1]")) {
      reporter.warn("--api is not https, so the token crosses the network unencrypted.");
    }
  }
}
