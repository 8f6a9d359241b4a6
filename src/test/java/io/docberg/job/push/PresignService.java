package io.docberg.job.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.docberg.testing.MinioServer;
import io.docberg.testing.TokenIssuer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A warehouse's staging API, which signs real URLs of the shared MinIO. */
final class PresignService implements AutoCloseable {
  static final String BUCKET = "stage";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What to answer, given the answer that a healthy service would give. */
  @FunctionalInterface
  interface Fault {
    Answer apply(Answer healthy) throws InterruptedException;
  }

  record Answer(int status, String body) {}

  private final MinioServer minio = MinioServer.shared().createBucket(BUCKET);
  private final Map<Integer, Fault> faults = new ConcurrentHashMap<>();
  private final AtomicInteger requests = new AtomicInteger();
  private final TokenIssuer issuer;
  private final HttpServer server;
  private volatile int expiringRequest;
  private volatile String uploadHeaders = "";

  PresignService(TokenIssuer issuer) throws IOException {
    this.issuer = issuer;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/stages/presign", this::handle);
    server.createContext("/busy-store", this::refuseUpload);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  int requests() {
    return requests.get();
  }

  /** Changes the answer to a request; the first is number 1. */
  void onRequest(int number, Fault fault) {
    faults.put(number, fault);
  }

  /** Answers a request with a URL that has expired by the time it arrives. */
  void expireUrlOfRequest(int number) {
    expiringRequest = number;
    onRequest(
        number,
        healthy -> {
          Thread.sleep(2100);
          return healthy;
        });
  }

  /** Answers a request with the URL of a store that notes an upload's headers and turns it down. */
  void divertUploadOfRequest(int number) {
    String url = "\"" + url() + "/busy-store\"";
    onRequest(
        number, healthy -> new Answer(200, healthy.body().replaceFirst("\"http[^\"]*\"", url)));
  }

  /** The headers of the diverted upload. */
  String uploadHeaders() {
    return uploadHeaders;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      int number = requests.incrementAndGet();
      String authorization = exchange.getRequestHeaders().getFirst("Authorization");
      Answer answer =
          ("Bearer " + issuer.token()).equals(authorization)
              ? grant(JSON.readTree(exchange.getRequestBody()), number)
              : new Answer(401, "Not valid: " + authorization);
      answer = faults.getOrDefault(number, healthy -> healthy).apply(answer);
      exchange.sendResponseHeaders(answer.status(), 0);
      exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void refuseUpload(HttpExchange exchange) throws IOException {
    try (exchange) {
      uploadHeaders = Map.copyOf(exchange.getRequestHeaders()).toString();
      exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(503, -1);
    }
  }

  private Answer grant(JsonNode request, int number) {
    String key = request.get("runId").asText() + "/" + request.get("filename").asText();
    Duration validity = Duration.ofSeconds(number == expiringRequest ? 1 : 300);
    return new Answer(
        200,
        JSON.createObjectNode()
            .put("url", minio.presignPut(BUCKET, key, validity).toString())
            .put("stageRef", "@" + request.get("stage").asText() + "/" + key)
            .toString());
  }
}
