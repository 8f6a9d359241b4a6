package io.docberg.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.docberg.job.command.Result;
import io.docberg.testing.SharedSpark;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Public, since the SQL under test calls {@link #hold}. */
@Timeout(120)
public class SqlServerTest {
  private static final String TOKEN = "c0ffee-token";
  private static final String HOLD = "java_method('io.docberg.http.SqlServerTest', 'hold')";

  /** Spark works this out while it plans, so it takes no core. */
  private static final String HOLD_ON_DRIVER = "SELECT " + HOLD + " AS h FROM VALUES (1)";

  private static final String HOLD_IN_TASK = "SELECT " + HOLD + " AS h FROM range(0, 1, 1, 1)";

  private static final Semaphore HELD = new Semaphore(0);
  private static final Semaphore LET_GO = new Semaphore(0);
  private static final Semaphore INTERRUPTED = new Semaphore(0);

  @TempDir Path folder;
  private final BlockingQueue<Result> log = new LinkedBlockingQueue<>();
  private SqlServer server;
  private SqlClient client;

  public static String hold() throws InterruptedException {
    HELD.release();
    try {
      return LET_GO.tryAcquire(100, SECONDS) ? "done" : "forgotten";
    } catch (InterruptedException e) {
      INTERRUPTED.release();
      throw e;
    }
  }

  /** Tells when it is closed. */
  public static final class WatchedCatalog extends InMemoryCatalog {
    static final Semaphore CLOSED = new Semaphore(0);

    @Override
    public void close() throws IOException {
      super.close();
      CLOSED.release();
    }
  }

  @BeforeEach
  void start() {
    List.of(HELD, LET_GO, INTERRUPTED).forEach(Semaphore::drainPermits);
    start(ServerLimits.USUAL);
  }

  private void start(ServerLimits limits) {
    server = listen(0, limits);
    client = new SqlClient(URI.create(server.url()), TOKEN);
  }

  private SqlServer listen(int port, ServerLimits limits) {
    InetSocketAddress address = new InetSocketAddress("127.0.0.1", port);
    return new SqlServer(SharedSpark.session(), address, new AccessToken(TOKEN), limits, log::add);
  }

  private void restart(int running, Duration patience, Duration grace) {
    server.close();
    start(new ServerLimits(running, patience, grace));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void answersWithTheRowsOfTheLastStatement() throws IOException {
    String table = SharedSpark.newTable();
    Path file = Files.writeString(folder.resolve("a.json"), "{\"id\":\"é;+%\"}\n{\"id\":2}\n");

    assertThat(
            client.run(
                "PROC iceberg.system.import(source => '%s', table => '%s')".formatted(file, table)))
        .startsWith("200 [{")
        .contains("\"rows_written\":2");
    assertThat(client.run("SELECT 0; SELECT id, 1.50 n FROM " + table + " ORDER BY id; -- end"))
        .isEqualTo("200 [{\"id\":\"2\",\"n\":1.50},\n{\"id\":\"é;+%\",\"n\":1.50}]");
    assertThat(client.run("SELECT 1; DROP TABLE " + table)).isEqualTo("200 []");
    assertThat(client.get("/health")).isEqualTo("200 {\"status\":\"ok\"}");
  }

  @Test
  void givesEachFaultItsStatus() throws IOException {
    Path bad = Files.writeString(folder.resolve("bad.json"), "{\"a\":\n");
    String export = "INSERT OVERWRITE DIRECTORY '" + bad + "/below' USING json SELECT 1";

    assertThat(client.run("SELEC 1")).startsWith("400 {\"error\":\"Cannot run the statement");
    assertThat(client.run("SELECT 1; SELECT * FROM test.absent")).contains("400 ", "statement 2");
    assertThat(client.run(" -- nothing")).contains("400 ", "no statement");
    assertThat(client.run("COPY INTO " + SharedSpark.newTable() + " FROM '" + bad + "'"))
        .startsWith("422 {\"error\":");
    assertThat(client.run("SET spark.sql.ansi.enabled=true; SELECT 1 / id FROM range(1); SELECT 2"))
        .startsWith("422 ");
    assertThat(client.run(export)).startsWith("500 {\"error\":");
    assertThat(client.get("/")).startsWith("404 {\"error\":");
    assertThat(SqlClient.answer(SqlClient.send(client.request()))).startsWith("405 {\"error\":");
    assertThat(read(client.write("SELECT 1;\r\n\r\n"))).startsWith("HTTP/1.1 400");
  }

  @Test
  void runsNothingWithoutTheToken() {
    String namespace = SharedSpark.newNamespace();
    for (String token : List.of("", "c0ffee", TOKEN + "x", "C0FFEE-TOKEN")) {
      assertThat(new SqlClient(client.url(), token).run("CREATE NAMESPACE " + namespace))
          .startsWith("401 {\"error\":");
    }

    assertThat(SqlClient.send(HttpRequest.newBuilder(client.url())).join().headers().map())
        .containsEntry("www-authenticate", List.of("Bearer"));
    assertThat(SharedSpark.column("SHOW NAMESPACES")).doesNotContain(namespace);
  }

  @Test
  void takesItsTokenFromAFileOrTheEnvironmentAndNeedsOne() throws IOException {
    Map<String, String> environment = Map.of("DOCBERG_TOKEN", "other");
    Path saved = Files.writeString(folder.resolve("token"), "\uFEFFsaved\r\n");
    AccessToken token = AccessToken.from(Optional.of(saved.toString()), environment);
    Path empty = Files.writeString(folder.resolve("empty"), "\n");

    assertThat(token.matches("bearer saved")).isTrue();
    assertThat(List.of("Bearer other", "Basic saved", "saved")).noneMatch(token::matches);
    assertThat(AccessToken.from(Optional.empty(), environment).matches("Bearer other")).isTrue();
    assertThatThrownBy(() -> AccessToken.from(Optional.empty(), Map.of()))
        .hasMessageContaining("--token-file");
    assertThatThrownBy(() -> AccessToken.from(Optional.of(empty.toString()), environment))
        .hasMessageContaining("expected one word");
    assertThatThrownBy(() -> listen(client.url().getPort(), ServerLimits.USUAL))
        .hasMessageStartingWith("Cannot listen on 127.0.0.1:");
  }

  @Test
  void takesAMegabyteAndNoMore() {
    String full = "query=SELECT+1+a&padding=";
    full += "x".repeat(1_000_000 - full.length());
    byte[] over = (full + "x").getBytes(UTF_8);
    var ofUnknownLength =
        HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(over));
    var invited =
        client.request().expectContinue(true).POST(HttpRequest.BodyPublishers.ofString(full));

    assertThat(SqlClient.answer(SqlClient.send(invited))).isEqualTo("200 [{\"a\":1}]");
    assertThat(client.post(full + "x")).startsWith("413 {\"error\":");
    assertThat(SqlClient.answer(SqlClient.send(client.request().POST(ofUnknownLength))))
        .startsWith("413 ");
  }

  @Test
  void takesAFormThatIsNotEncodedAsItStandsOrSaysWhyNot() {
    assertThat(client.post("query=SELECT 1+2 a, 6 & 3 b, 'é' LIKE '%é%' c;\n"))
        .isEqualTo("200 [{\"a\":3,\"b\":2,\"c\":true}]");
    for (String body :
        List.of("query=SELECT 'x' LIKE '%2024'", "query=%zz", "{\"query\":\"SELECT 1\"}", "")) {
      assertThat(client.post(body)).contains("400 ", "--data-urlencode");
    }
    assertThat(client.post("query=SELECT+'%E9'")).contains("400 ", "not UTF-8");
  }

  @Test
  void servesTwentyAtOnceEachInItsOwnSessionAndTurnsAwayOneTooMany() throws Exception {
    restart(20, Duration.ofMinutes(1), Duration.ZERO);
    String script =
        "SET mine=%1$d; CREATE TEMP VIEW v AS SELECT %1$d n; %2$s; SELECT n, ${mine} m FROM v";
    var answers =
        IntStream.range(0, 20)
            .mapToObj(n -> client.start(script.formatted(n, HOLD_ON_DRIVER)))
            .toList();
    HELD.acquire(20);

    assertThat(client.run("SELECT 1")).startsWith("503 {\"error\":");
    assertThat(client.get("/health")).startsWith("200 ");

    LET_GO.release(20);
    for (int n = 0; n < 20; n++) {
      assertThat(SqlClient.answer(answers.get(n))).isEqualTo("200 [{\"n\":%1$d,\"m\":%1$d}]", n);
    }
    assertThat(client.run("SELECT * FROM v")).startsWith("400 ");
    assertThat(client.run("SET mine")).contains("<undefined>");
    assertThat(client.run("CREATE GLOBAL /**/ TEMP VIEW g AS SELECT 1")).contains("400 ", "GLOBAL");
  }

  @Test
  void aFileSystemWithOneRequestsSettingsServesNoOther() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "private");
    String read = "SELECT * FROM text.`viewfs://vault/data/a.txt`";
    String setting = "SET fs.viewfs.mounttable.vault.link./data=" + folder.toUri();

    assertThat(client.run(setting.replaceFirst("SET (.*)=", "SET `$1`=") + "; " + read))
        .isEqualTo("200 [{\"value\":\"private\"}]");
    assertThat(client.run(read)).doesNotStartWith("200").doesNotContain("private");
  }

  @Test
  void freesARequestsCatalogsAndCachedViews() {
    String key = "SET spark.sql.catalog.own";
    String script =
        key
            + "=org.apache.iceberg.spark.SparkCatalog;"
            + "SET `spark.sql.catalog.own.catalog-impl`="
            + WatchedCatalog.class.getName()
            + ";"
            + "SET `spark.sql.catalog.own.cache-enabled`=false; SHOW NAMESPACES IN own;"
            + "CACHE TABLE c AS SELECT id FROM range(3)";
    int cached = SharedSpark.session().sparkContext().getPersistentRDDs().size();

    assertThat(client.run(script)).isEqualTo("200 []");
    assertThat(WatchedCatalog.CLOSED.availablePermits()).isOne();
    assertThat(SharedSpark.session().sparkContext().getPersistentRDDs().size()).isEqualTo(cached);
  }

  @Test
  void streamsALargeAnswerAndBreaksOffOneThatFailsLate() throws IOException {
    String rows = "SELECT repeat('x', 1000) x, 1 DIV (id - %d) y FROM range(0, 4000, 1, 2)";
    String late = "SET spark.sql.ansi.enabled=true; " + rows.formatted(3999);

    assertThat(new ObjectMapper().readTree(client.start(rows.formatted(-1)).join().body()))
        .hasSize(4000);
    assertThatThrownBy(() -> client.run(late)).hasCauseInstanceOf(IOException.class);
    assertThat(read(client.open(late)))
        .startsWith("HTTP/1.1 200")
        .containsPattern("\n\\{\"error\":\"[^\n]*DIVIDE_BY_ZERO[^\n]*}\n\r\n$");
  }

  @Test
  void aClientThatGoesBeforeAnyAnswerCancelsItsTaskAndLaterStatements() throws Exception {
    for (String query : List.of(HOLD_IN_TASK, "SELECT max(h) FROM (" + HOLD_IN_TASK + ")")) {
      String namespace = SharedSpark.newNamespace();
      try (Socket socket = client.open(query + "; CREATE NAMESPACE " + namespace)) {
        HELD.acquire();
        assertThat(socket.getInputStream().available()).isZero();
      }

      assertThat(INTERRUPTED.tryAcquire(30, SECONDS)).isTrue();
      assertThat(log.take().fields()).containsEntry("status", 499);
      assertThat(SharedSpark.column("SHOW NAMESPACES")).doesNotContain(namespace);
    }
  }

  @Test
  void aClientThatStallsLosesItsPlace() throws Exception {
    restart(1, Duration.ofMillis(700), Duration.ZERO);

    assertThat(read(client.write("POST /v1/spa"))).startsWith("HTTP/1.1 408");
    try (Socket deaf = client.open("SELECT repeat('x', 9999) FROM range(0, 9000000, 1, 9000)")) {
      assertThat(log.take().fields()).containsEntry("status", 499);
      assertThat(read(deaf)).startsWith("HTTP/1.1 200").doesNotContain("]");
    }
    assertThat(client.run("SELECT 1")).startsWith("200 ");
  }

  @Test
  void stoppingLetsARequestFinishWithinTheGraceAndCancelsOneBeyondIt() throws Exception {
    var finishing = client.start(HOLD_IN_TASK);
    HELD.acquire();
    CompletableFuture<Void> stopping = CompletableFuture.runAsync(server::close);
    assertThatThrownBy(
            () -> {
              while (true) {
                client.write("").close();
              }
            })
        .isInstanceOf(IOException.class);
    LET_GO.release();

    assertThat(SqlClient.answer(finishing)).isEqualTo("200 [{\"h\":\"done\"}]");

    stopping.join();
    start(new ServerLimits(1, Duration.ofMinutes(1), Duration.ZERO));
    var cancelled = client.start(HOLD_IN_TASK);
    HELD.acquire();
    server.close();

    assertThat(SqlClient.answer(cancelled)).contains("500 ", "the server is stopping");
    assertThat(INTERRUPTED.tryAcquire(30, SECONDS)).isTrue();
  }

  private static String read(Socket socket) throws IOException {
    try (socket) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
