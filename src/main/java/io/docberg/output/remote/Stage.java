package io.docberg.output.remote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.docberg.error.DocbergException;
import io.docberg.output.remote.RemoteFailure.FailureKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;

/** The warehouse's stage: its API hands out a signed URL, which takes one file. */
public final class Stage {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration TIMEOUT = Duration.ofMinutes(1);
  private static final long SLOWEST_BYTES_PER_SECOND = 50_000;
  private static final Set<Integer> TRANSIENT_STATUSES = Set.of(408, 429, 500, 502, 503, 504);

  /** How S3 and Google, and then Azure, say that a signed URL is too old. */
  private static final Pattern EXPIRED = Pattern.compile("(?i)expired|specified time frame");

  private static final Pattern STORE_ERROR = Pattern.compile("<(?:Code|Message)>([^<]*)<");

  /** SQL dialects escape these differently, so no spelling of them is safe in every warehouse. */
  private static final Pattern UNQUOTABLE = Pattern.compile("['\\\\\\p{Cntrl}]|\\$\\{");

  // No redirect is followed, so the token goes to --api and nowhere else.
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NEVER)
          .connectTimeout(Duration.ofSeconds(20))
          .build();
  private final Set<String> reached = new HashSet<>();
  private final URI presign;
  private final String name;
  private final BearerTokens tokens;

  public Stage(URI api, String name, BearerTokens tokens) {
    this.presign = URI.create(api.toString().replaceAll("/+$", "") + "/v1/stages/presign");
    this.name = name;
    this.tokens = tokens;
  }

  /** Uploads a file through a new URL, and gives its reference, which can stand in SQL quotes. */
  String upload(Path file, String runId, String filename) throws RemoteFailure {
    JsonNode grant = presign(runId, filename);
    String reference = grant.path("stageRef").asText("");
    if (reference.isEmpty() || UNQUOTABLE.matcher(reference).find()) {
      throw new RemoteFailure(
          FailureKind.FINAL,
          "the API's stageRef is missing, or holds a character that cannot stand in SQL quotes.");
    }
    put(grant.path("url").asText(""), file);
    return reference;
  }

  private JsonNode presign(String runId, String filename) throws RemoteFailure {
    JsonNode body =
        JSON.createObjectNode().put("stage", name).put("runId", runId).put("filename", filename);
    HttpResponse<String> response =
        send(
            HttpRequest.newBuilder(presign)
                .timeout(TIMEOUT)
                .header("Authorization", "Bearer " + tokens.current())
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build());
    int status = response.statusCode();
    if (status / 100 != 2) {
      throw new RemoteFailure(
          status == 401 ? FailureKind.UNAUTHORIZED : kindOf(status),
          "%s answered %d %s",
          presign,
          status,
          tokens.quote(response.body()));
    }
    try {
      return JSON.readTree(response.body());
    } catch (JsonProcessingException e) {
      throw new RemoteFailure(
          FailureKind.FINAL, presign + " did not answer with JSON. Check --api.");
    }
  }

  private void put(String url, Path file) throws RemoteFailure {
    HttpRequest request;
    try {
      request =
          HttpRequest.newBuilder(URI.create(url))
              .timeout(TIMEOUT.plusSeconds(Files.size(file) / SLOWEST_BYTES_PER_SECOND))
              .PUT(HttpRequest.BodyPublishers.ofFile(file))
              .build();
    } catch (IllegalArgumentException e) {
      throw new RemoteFailure(FailureKind.FINAL, "the API's url is missing, or is no HTTP URL.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    HttpResponse<String> response = send(request);
    int status = response.statusCode();
    if (status / 100 != 2) {
      // The rest of a store's error can repeat the URL's signature.
      String reason =
          String.join(
              ": ", STORE_ERROR.matcher(response.body()).results().map(it -> it.group(1)).toList());
      throw new RemoteFailure(
          EXPIRED.matcher(response.body()).find() ? FailureKind.UNAVAILABLE : kindOf(status),
          "%s answered %d %s",
          request.uri().getHost(),
          status,
          tokens.quote(reason));
    }
  }

  private HttpResponse<String> send(HttpRequest request) throws RemoteFailure {
    String server = request.uri().getAuthority();
    try {
      HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
      reached.add(server);
      return response;
    } catch (ConnectException | HttpConnectTimeoutException | SSLHandshakeException e) {
      // A server that has never answered is more likely misspelled than restarting.
      throw new RemoteFailure(
          reached.contains(server) ? FailureKind.UNAVAILABLE : FailureKind.FINAL,
          "there is no connection to %s (%s).",
          server,
          DocbergException.rootCause(e));
    } catch (IOException e) {
      throw new RemoteFailure(
          FailureKind.UNANSWERED, "%s did not answer (%s).", server, DocbergException.rootCause(e));
    } catch (InterruptedException e) {
      throw DocbergException.cancelled(e);
    }
  }

  private static FailureKind kindOf(int status) {
    return TRANSIENT_STATUSES.contains(status) ? FailureKind.UNAVAILABLE : FailureKind.FINAL;
  }
}
