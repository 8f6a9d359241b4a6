package io.docberg.deployment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.docberg.testing.MinioServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import software.amazon.awssdk.services.sts.model.Credentials;

/**
 * A REST catalog with the habits of hosted ones. Its tables are in MinIO, it sets {@code S3FileIO}
 * for each, and a client that asks gets keys for that table's folder alone.
 */
final class HostedCatalog implements AutoCloseable {
  /** What only some catalogs do. */
  enum Habit {
    NO_STAGING,
    NEW_FOLDER_FOR_EACH_CREATION,
    NO_VIEWS,
    /** It says nothing about storage, which the client must know. */
    NO_KEYS,
    /** The older way to hand out keys, which does not tell what they reach. */
    KEYS_IN_CONFIG
  }

  private record Answer(int status, JsonNode body) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpServer front =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<String, Credentials> keysByFolder = new ConcurrentHashMap<>();
  private final MinioServer minio;
  private final String bucket;
  private final RestCatalogServer back;
  private volatile Set<Habit> habits = Set.of();
  private volatile String unwritable = "";

  HostedCatalog(MinioServer minio, String bucket) throws Exception {
    this.minio = minio.createBucket(bucket);
    this.bucket = bucket;
    Configuration hadoop = new Configuration();
    minio
        .sparkProperties()
        .forEach((key, value) -> hadoop.set(key.replace("spark.hadoop.", ""), value));
    hadoop.set("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");
    // From Hadoop's cache, a client in this process would get the server's keys.
    hadoop.setBoolean("fs.s3.impl.disable.cache", true);
    back = new RestCatalogServer("s3://" + bucket + "/warehouse", hadoop);
    front.createContext("/", this::serve);
    front.start();
  }

  String uri() {
    return "http://127.0.0.1:" + front.getAddress().getPort();
  }

  /** Behaves so from now on, and takes every commit. */
  void adopt(Habit... chosen) {
    habits = Set.of(chosen);
    unwritable = "";
  }

  void refuseCommitsTo(String table) {
    unwritable = table;
  }

  @Override
  public void close() throws Exception {
    front.stop(0);
    back.close();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Answer answer = answer(exchange);
      byte[] body = JSON.writeValueAsBytes(answer.body());
      boolean empty = answer.body().isMissingNode();
      exchange.sendResponseHeaders(answer.status(), empty ? -1 : body.length);
      if (!empty) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Answer answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    JsonNode request = JSON.readTree(exchange.getRequestBody());
    if (request.path("stage-create").asBoolean() && habits.contains(Habit.NO_STAGING)) {
      return refusal(400, "Stage create is not supported");
    } else if (request.has("updates") && path.endsWith("/tables/" + unwritable)) {
      return refusal(403, "No commits today");
    } else if (request.has("stage-create") && habits.contains(Habit.NEW_FOLDER_FOR_EACH_CREATION)) {
      ((ObjectNode) request).put("location", "s3://" + bucket + "/own/" + UUID.randomUUID());
    }
    Answer answer = forward(exchange, request);
    if (habits.contains(Habit.NO_VIEWS)) {
      for (Iterator<JsonNode> all = answer.body().path("endpoints").iterator(); all.hasNext(); ) {
        if (all.next().asText().contains("view")) {
          all.remove();
        }
      }
    }
    if (answer.body().path("metadata").has("table-uuid")
        && !request.has("updates")
        && !habits.contains(Habit.NO_KEYS)) {
      vend((ObjectNode) answer.body(), exchange);
    }
    return answer;
  }

  private void vend(ObjectNode table, HttpExchange exchange) {
    ObjectNode config =
        table
            .putObject("config")
            .put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO")
            .put("s3.endpoint", minio.endpoint())
            .put("s3.path-style-access", "true")
            .put("client.region", MinioServer.REGION);
    if ("vended-credentials"
        .equals(exchange.getRequestHeaders().getFirst("X-Iceberg-Access-Delegation"))) {
      String folder = table.at("/metadata/location").asText();
      Credentials keys =
          keysByFolder.computeIfAbsent(
              URI.create(folder).getPath().substring(1) + "/",
              prefix -> minio.temporaryKeys(bucket, prefix));
      ObjectNode place =
          habits.contains(Habit.KEYS_IN_CONFIG)
              ? config
              : table
                  .putArray("storage-credentials")
                  .addObject()
                  .put("prefix", folder)
                  .putObject("config");
      place
          .put("s3.access-key-id", keys.accessKeyId())
          .put("s3.secret-access-key", keys.secretAccessKey())
          .put("s3.session-token", keys.sessionToken());
    }
  }

  private Answer forward(HttpExchange exchange, JsonNode body) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(back.uri() + exchange.getRequestURI()))
            .header("Content-Type", "application/json")
            .method(
                exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(body.toString()))
            .build();
    try {
      HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
      return new Answer(response.statusCode(), JSON.readTree(response.body()));
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }

  private static Answer refusal(int status, String message) {
    return new Answer(
        status,
        JSON.valueToTree(
            Map.of("error", Map.of("message", message, "type", "Refusal", "code", status))));
  }
}
