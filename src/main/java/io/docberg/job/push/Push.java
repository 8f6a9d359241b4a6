package io.docberg.job.push;

import io.docberg.error.DocbergException;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Reporter;
import io.docberg.output.remote.BearerTokens;
import io.docberg.output.remote.ChunkUploader;
import io.docberg.output.remote.JdbcDrivers;
import io.docberg.output.remote.JdbcSession;
import io.docberg.output.remote.Journal;
import io.docberg.output.remote.RemoteTable;
import io.docberg.output.remote.Retries;
import io.docberg.output.remote.Stage;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.list.Listing;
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
  private Push() {}

  public static PushReceipt run(JobContext context, PushRequest request) {
    try (Storage storage = new Storage(context.hadoop().get(), request.input().access())) {
      return push(request, storage, context.reporter());
    } catch (IOException | UncheckedIOException e) {
      throw DocbergException.explain("push to " + request.table(), e);
    } finally {
      context.reporter().finished(request.table());
    }
  }

  private static PushReceipt push(PushRequest request, Storage storage, Reporter reporter)
      throws IOException {
    Instant started = Instant.now();
    List<SourceFile> files = Listing.list(storage, request.input().sources(), reporter);
    files.forEach(file -> UnsentFiles.formatOf(file, request.input()));
    PushRequest.Warehouse warehouse = request.warehouse();
    Driver driver = JdbcDrivers.find(warehouse.jdbcUrl(), warehouse.jdbcDriver());
    warnOfPlainText(warehouse.api(), reporter);
    BearerTokens tokens = new BearerTokens(warehouse.tokenCommand(), InstantSource.system());
    Retries retries = new Retries(request.backoff(), tokens, reporter);
    try (Journal journal =
            Journal.open(request.stateFolder(), request.table(), warehouse.jdbcUrl());
        JdbcSession session =
            new JdbcSession(driver, warehouse.jdbcUrl(), warehouse.jdbcUser(), tokens)) {
      RemoteTable table = new RemoteTable(request.table(), session, retries);
      table.prepare();
      request.view().ifPresent(table::prepareView);
      Stage stage = new Stage(warehouse.api(), warehouse.stage(), tokens);
      ChunkUploader uploader = new ChunkUploader(stage, table, journal, request.register());

      uploader.reconcile();
      UnsentFiles unsent = UnsentFiles.of(files, request.input(), journal.done());
      try (ChunkFiller filler =
          new ChunkFiller(request, unsent.start(), journal, uploader, reporter)) {
        filler.sendAll(unsent.items(), storage);
        return filler.receipt(
            unsent.items(), files.size(), Duration.between(started, Instant.now()));
      }
    }
  }

  private static void warnOfPlainText(URI api, Reporter reporter) {
    if (api.getScheme().equals("http") && !api.getHost().matches("localhost|127[.\\d]+|\\[::1]")) {
      reporter.warn("--api is not https, so the token crosses the network unencrypted.");
    }
  }
}
