package io.docberg.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.docberg.testing.MinioServer;
import io.docberg.testing.Processes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sts.model.Credentials;

/** Runs with no keys. A stand-in for AWS's sign-in services trades a token for keys to MinIO. */
@Tag("slow")
class CredentialsIT {
  private static final String BUCKET = "identity";
  private static final String TOKEN = "the-planted-token";

  private final MinioServer minio = MinioServer.shared().createBucket(BUCKET);
  private final Credentials keys = minio.temporaryKeys(BUCKET, "");
  private final AtomicInteger trades = new AtomicInteger();

  @TempDir Path home;
  private HttpServer aws;

  @BeforeEach
  void start() throws IOException {
    minio.put(BUCKET, "in.json", "{\"a\":1}");
    aws = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    aws.createContext("/", this::serveWebIdentity);
    aws.createContext("/federation/credentials", this::serveSso);
    aws.start();
  }

  @AfterEach
  void stop() {
    aws.stop(0);
  }

  @Test
  void aTokenFileGivesKeysAndRenewsThem() throws IOException {
    Processes.Finished split = withTokenFile(split("web"), TOKEN).run().succeeded();

    assertThat(minio.list(BUCKET, "web/")).anyMatch(key -> key.endsWith(".gz"));
    assertThat(trades).hasValueGreaterThan(2);
    assertThat(split.out() + split.err()).doesNotContain(TOKEN, keys.secretAccessKey());
  }

  @Test
  void aRefusedTokenIsToldAndNotShown() throws IOException {
    Processes.Finished split = withTokenFile(split("refused"), "an-expired-token").run();

    assertThat(split.status()).isOne();
    assertThat(split.err()).contains("renew the sign-in").doesNotContain("an-expired-token");
  }

  @Test
  void anSsoProfileGivesKeys() throws IOException {
    Path cache = Files.createDirectories(home.resolve(".aws/sso/cache"));
    Files.writeString(
        home.resolve(".aws/config"),
        """
        [profile work]
        sso_session = team
        sso_account_id = 123456789012
        sso_role_name = loader
        [sso-session team]
        sso_region = us-east-1
        sso_start_url = %s
        """
            .formatted(endpoint()));
    Files.writeString(
        cache.resolve(DigestUtils.sha1Hex("team") + ".json"),
        "{\"accessToken\":\"%s\",\"expiresAt\":\"%s\"}"
            .formatted(TOKEN, Instant.now().plusSeconds(3600)));

    split("sso").env("AWS_PROFILE", "work").run().succeeded();

    assertThat(minio.list(BUCKET, "sso/")).anyMatch(key -> key.endsWith(".gz"));
  }

  private Processes.Launch split(String folder) {
    String root = "s3a://" + BUCKET + "/";
    return Processes.docberg(
            "split", root + "in.json", "--to", root + folder, "--s3-endpoint", minio.endpoint())
        .env("HOME", home)
        .env("AWS_REGION", MinioServer.REGION)
        .env("AWS_ENDPOINT_URL", endpoint());
  }

  private Processes.Launch withTokenFile(Processes.Launch launch, String token) throws IOException {
    return launch
        .env("AWS_WEB_IDENTITY_TOKEN_FILE", Files.writeString(home.resolve("token"), token))
        .env("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/loader");
  }

  private String endpoint() {
    return "http://127.0.0.1:" + aws.getAddress().getPort();
  }

  /** The keys are said to expire within the minute, so the SDK renews them at each use. */
  private void serveWebIdentity(HttpExchange exchange) throws IOException {
    answer(
        exchange,
        new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("Token=" + TOKEN),
        """
        <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
          <AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>
          <SessionToken>%s</SessionToken><Expiration>%s</Expiration>
        </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>""",
        Instant.now().plusSeconds(30));
  }

  private void serveSso(HttpExchange exchange) throws IOException {
    answer(
        exchange,
        TOKEN.equals(exchange.getRequestHeaders().getFirst("x-amz-sso_bearer_token")),
        """
        {"roleCredentials":
          {"accessKeyId": "%s", "secretAccessKey": "%s", "sessionToken": "%s", "expiration": %s}}""",
        keys.expiration().toEpochMilli());
  }

  private void answer(HttpExchange exchange, boolean known, String form, Object expiry)
      throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(known ? 200 : 403, known ? 0 : -1);
      if (known) {
        trades.incrementAndGet();
        String body =
            form.formatted(keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken(), expiry);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
      }
    }
  }
}
