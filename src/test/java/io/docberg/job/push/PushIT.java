package io.docberg.job.push;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.JobContext;
import io.docberg.job.push.PresignService.Answer;
import io.docberg.output.remote.Backoff;
import io.docberg.testing.MinioServer;
import io.docberg.testing.Processes;
import io.docberg.testing.SparkHome;
import io.docberg.testing.ThriftServer;
import io.docberg.testing.TokenIssuer;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pushes through signed URLs of a real MinIO, and COPY INTO on the real Thrift Server. */
@Tag("slow")
class PushIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Backoff QUICK = new Backoff(Duration.ofMillis(5), Duration.ofMillis(20), 4);
  private static final AtomicInteger TABLES = new AtomicInteger();

  /** Ten of the documents that {@link #users} makes. */
  private static final String CHUNK_SIZE = "200";

  @TempDir Path folder;
  private final String view = "pushed.t" + TABLES.incrementAndGet();
  private final String table = view + "_raw";
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, String> options = new HashMap<>();
  private ThriftServer server;
  private TokenIssuer issuer;
  private PresignService api;
  private Gateway gateway;
  private Path source;

  @BeforeEach
  void start() throws Exception {
    server = ThriftServer.shared();
    issuer = new TokenIssuer(folder);
    api = new PresignService(issuer);
    gateway = new Gateway(issuer);
    source = Files.createDirectory(folder.resolve("source"));
    Files.writeString(source.resolve("a.json"), users(0, 20));
    options.putAll(
        Map.of(
            "table",
            table,
            "api",
            api.url(),
            "jdbc-url",
            Gateway.URL,
            "token-command",
            issuer.command(),
            "stage",
            "uploads",
            "chunk-size",
            CHUNK_SIZE,
            "state-dir",
            folder.resolve("state").toString()));
  }

  @AfterEach
  void stop() throws SQLException {
    if (gateway != null) {
      api.close();
      gateway.close();
      assertThat(warnings).noneMatch(warning -> warning.matches("(?s).*(e30\\.|Signature=).*"));
    }
  }

  @Test
  void createsTheTableAndViewAndSendsEachFileOnce() throws Exception {
    try (OutputStream gzip = new GZIPOutputStream(Files.newOutputStream(source.resolve("b.gz")))) {
      gzip.write(("{\"_id\":\"torn\n" + users(20, 5)).getBytes(StandardCharsets.UTF_8));
    }

    PushReceipt receipt = push();

    assertThat(receipt.fields())
        .containsAllEntriesOf(
            Map.of("records_read", 26L, "rows_written", 25L, "rejected", 1L, "chunks", 3L));
    assertHoldsUsers(25);
    assertThat(server.query("SELECT doc:n::int AS n FROM " + view + " WHERE id = '124'"))
        .containsExactly(Map.of("n", 124));
    JsonNode reject = JSON.readTree(receipt.rejectsFile().orElseThrow().toFile());
    assertThat(reject.get("raw").binaryValue()).asString().isEqualTo("{\"_id\":\"torn");
    assertThat(reject.get("record_number").asInt()).isOne();
    assertThat(gateway.loads().get(0))
        .isEqualTo(
            "COPY INTO %s FROM '@uploads/%s/chunk-1.parquet' FILE_FORMAT=(TYPE='PARQUET')",
            table, receipt.runId());
    assertThat(issuer.calls()).isOne();

    assertThat(push().fields()).containsEntry("files_skipped", 2L).containsEntry("chunks", 0L);
    Files.writeString(source.resolve("a.json"), users(0, 3));
    assertPushFails(DocbergException.Fault.DATA, "it has changed");
    options.put("files", "all");
    assertThat(push().rowsWritten()).isEqualTo(8);
    options.remove("files");
    server.query("DROP TABLE " + table);
    assertThat(push().rowsWritten()).as("rows for a table made anew").isEqualTo(8);
  }

  @Test
  void registersTheStagedFilesInPlace() throws Exception {
    options.put("register", "true");

    PushReceipt receipt = push();

    assertHoldsUsers(20);
    assertThat(server.query("SELECT file_path FROM " + table + ".files"))
        .extracting(row -> row.get("file_path"))
        .containsExactlyInAnyOrderElementsOf(
            MinioServer.shared().list(PresignService.BUCKET, receipt.runId()).stream()
                .map("s3a://stage/"::concat)
                .toList());
  }

  @Test
  void outlastsRevokedTokensBusyServicesTimeOutsAndExpiredUrls() throws Exception {
    api.onRequest(1, healthy -> new Answer(503, "No compute resources available"));
    api.expireUrlOfRequest(2);
    api.onRequest(
        4,
        healthy -> {
          issuer.rotate();
          return new Answer(401, "");
        });
    gateway.onLoad(1, failing("HTTP 503: No compute resources available"));
    gateway.onLoad(2, failing("Catalog request timed out"));
    gateway.onLoad(
        4,
        (real, sql) -> {
          issuer.rotate();
          throw new SQLException("JWT expired");
        });

    assertThat(push().chunks()).isEqualTo(2);

    assertHoldsUsers(20);
    assertThat(gateway.loads()).hasSize(5);
    assertThat(issuer.calls()).isGreaterThanOrEqualTo(3);
    assertThat(String.join("\n", warnings))
        .contains("answered 503 No compute", "Request has expired", "Catalog request timed out");
  }

  @Test
  void renewsATokenThatIsAboutToExpireAndNeverUploadsIt() throws Exception {
    issuer.issue(Instant.now().plusSeconds(60));
    api.divertUploadOfRequest(1);
    api.onRequest(
        2,
        healthy -> {
          issuer.rotate();
          return healthy;
        });

    push();

    assertHoldsUsers(20);
    assertThat(gateway.refusals()).as("uses of the old token").isZero();
    assertThat(api.uploadHeaders()).contains("Content-length").doesNotContain("e30.");
  }

  @Test
  void countsRowsAfterALostAnswer() throws Exception {
    gateway.onLoad(
        1,
        (real, sql) -> {
          throw new SQLException("Connection reset", "08S01");
        });
    gateway.onLoad(3, PushIT::loseAnswer);

    push();

    assertThat(gateway.loads()).as("one lost request, repeated; one lost answer, not").hasSize(3);
    assertHoldsUsers(20);
  }

  @Test
  void warnsOfAChunkThatWasLoadedTwiceAndReportedOnce() {
    gateway.onLoad(1, (real, sql) -> real.execute(sql) && real.execute(sql));

    push();

    assertThat(warnings).singleElement().asString().contains("has 20 rows, not the 10");
  }

  @Test
  void stopsWhenTheCountFitsNeitherOutcome() throws Exception {
    gateway.onLoad(1, (real, sql) -> real.execute(sql) && loseAnswer(real, sql));

    assertPushFails(DocbergException.Fault.OTHER, "went from 0 rows to 20");
    assertPushFails(DocbergException.Fault.OTHER, "\"rowsBefore\" to 10 if");
    assertThat(gateway.loads()).hasSize(1);

    Path journal;
    try (var folders = Files.list(folder.resolve("state"))) {
      journal = folders.findFirst().orElseThrow().resolve("journal.json");
    }
    Files.writeString(
        journal, Files.readString(journal).replace("\"rowsBefore\" : 0", "\"rowsBefore\" : 10"));
    assertThat(push().fields())
        .containsEntry("records_resumed", 10L)
        .containsEntry("rows_written", 10L);
  }

  @Test
  void checksRowsAffectedAndResumesAfterGivingUp() throws Exception {
    Files.writeString(source.resolve("a.json"), users(0, 5) + "x\n" + users(5, 10) + "y\n");
    options.put("max-rejects", "2");
    gateway.onLoad(2, (real, sql) -> real.execute("SELECT 0 AS rows_affected"));
    assertPushFails(DocbergException.Fault.OTHER, "has 5 rows, but rows_affected is 0");

    IntStream.rangeClosed(3, 6).forEach(load -> gateway.onLoad(load, failing("503")));
    assertPushFails(DocbergException.Fault.OTHER, "the last of 4 attempts");

    options.put("id-fields", "n");
    assertPushFails(DocbergException.Fault.USAGE, "Give the same options");

    options.remove("id-fields");
    options.put("max-rejects", "1");
    assertPushFails(DocbergException.Fault.DATA, "2 of 17 records are bad, and the limit is 1");

    options.put("max-rejects", "2");
    PushReceipt receipt = push();
    assertHoldsUsers(15);
    assertThat(Files.readAllLines(receipt.rejectsFile().orElseThrow())).hasSize(2);
  }

  @Test
  void sendsNothingThatItShouldNot() throws Exception {
    api.onRequest(1, healthy -> new Answer(200, healthy.body().replace("@up", "@it's-up")));
    assertPushFails(DocbergException.Fault.OTHER, "cannot stand in SQL quotes");

    options.put("token-command", "echo e30.stale.token");
    assertPushFails(DocbergException.Fault.OTHER, "A fresh token was refused too");

    options.put("token-command", issuer.command());
    Files.writeString(source.resolve("a.json"), "x\ny\n" + users(0, 20));
    assertPushFails(DocbergException.Fault.DATA, "2 of 12 records are bad, and the limit is 1");

    server.query("CREATE TABLE " + view + "_typed (n INT) USING iceberg");
    options.put("table", view + "_typed");
    assertPushFails(DocbergException.Fault.USAGE, "its columns are n");
    assertThat(gateway.loads()).isEmpty();
  }

  @Test
  void aKilledProcessResumesAndSurvivesACutConnection() throws Exception {
    Files.writeString(source.resolve("b.json"), users(20, 15));
    CountDownLatch killed = new CountDownLatch(1);
    api.onRequest(
        2,
        healthy -> {
          killed.await();
          return healthy;
        });
    try (CuttingRelay relay = new CuttingRelay(server.port(), "rows_affected")) {
      try (Processes.Running first = launch(source, relay.port()).start()) {
        first.awaitThat("the second chunk", () -> api.requests() == 2);
        assertThat(relay.hasCut()).isTrue();
      } finally {
        killed.countDown();
      }

      Processes.Finished second = launch(source, relay.port()).run().succeeded();

      assertThat(JSON.readTree(second.out()).get("records_resumed").asInt()).isEqualTo(10);
      assertThat(second.err()).isEmpty();
    }
    assertHoldsUsers(35);
  }

  @Test
  void streamsStandardInput() throws Exception {
    try (Processes.Running push = launch("-", server.port()).start()) {
      push.stdin().write((users(0, 15) + " ".repeat(1 << 20)).getBytes(StandardCharsets.UTF_8));
      push.stdin().flush();
      push.awaitThat("a chunk before the end of the input", () -> api.requests() == 1);
      push.await().succeeded();
    }

    assertHoldsUsers(15);
  }

  private PushReceipt push() {
    Arguments arguments = Arguments.of(source.toString());
    for (var option : PushCommand.COMMAND.options()) {
      if (options.containsKey(option.name())) {
        arguments = arguments.with(option, options.get(option.name()));
      }
    }
    JobContext withoutSpark =
        new JobContext(
            () -> {
              throw new AssertionError("A push must not start Spark");
            },
            Configuration::new,
            warning -> warnings.add(warning.toString()));
    return Push.run(withoutSpark, PushCommand.request(arguments, QUICK));
  }

  /** The launcher, with Hive's own driver. */
  private Processes.Launch launch(Object from, int port) {
    String session =
        Gateway.SESSION.entrySet().stream().map(Object::toString).collect(Collectors.joining(";"));
    options.put("jdbc-url", "jdbc:hive2://127.0.0.1:" + port + "/?" + session);
    options.put("jdbc-driver", SparkHome.path().resolve("jars").toString());
    return Processes.docberg(
        "push", from, "--output=json", options.entrySet().stream().map(it -> "--" + it).toList());
  }

  private void assertPushFails(DocbergException.Fault fault, String reason) {
    assertThatThrownBy(this::push)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("e30.")
        .hasFieldOrPropertyWithValue("fault", fault);
  }

  private void assertHoldsUsers(int count) throws SQLException {
    assertThat(server.query("SELECT id, doc FROM " + table))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(100, 100 + count)
                .mapToObj(
                    user ->
                        Map.<String, Object>of(
                            "id", "" + user, "doc", "{\"_id\":%d,\"n\":%1$d}".formatted(user)))
                .toList());
  }

  private static String users(int first, int count) {
    return IntStream.range(100 + first, 100 + first + count)
        .mapToObj("{\"_id\": %d, \"n\": {\"$numberInt\": \"%1$d\"}}\n"::formatted)
        .collect(Collectors.joining());
  }

  private static Gateway.Fault failing(String message) {
    return (real, sql) -> {
      throw new SQLException(message);
    };
  }

  private static boolean loseAnswer(Statement real, String sql) throws SQLException {
    real.execute(sql);
    throw new SQLException("Connection reset", "08S01");
  }
}
