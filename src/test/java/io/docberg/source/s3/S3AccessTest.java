package io.docberg.source.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.source.Storage;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class S3AccessTest {
  private static final String ENDPOINT = "http://127.0.0.1:1";
  private static final Map<String, String> SERVER =
      Map.of(
          "fs.s3a.access.key", "server's",
          "fs.s3a.session.token", "server's",
          "fs.s3a.bucket.b.secret.key", "server's",
          "fs.s3a.bucket.b.endpoint", "the bucket's",
          "fs.s3a.encryption.key", "for the server's store",
          "hadoop.security.credential.provider.path", "server's",
          "fs.s3a.connection.maximum", "7");

  @Test
  void anotherStoreGetsNothingOfTheServers() {
    Map<String, String> settings = access(ENDPOINT, "own").applyTo(SERVER, "b");

    assertThat(settings.values()).noneMatch(value -> value.contains("'s"));
    assertThat(settings)
        .containsEntry("fs.s3a.endpoint", ENDPOINT)
        .containsEntry("fs.s3a.secret.key", "own")
        .containsEntry("fs.s3a.path.style.access", "true")
        .containsEntry("fs.s3a.connection.maximum", "7");
  }

  @Test
  void keysAloneGoToTheBucketsOwnEndpoint() {
    assertThat(access(null, "own").applyTo(SERVER, "b"))
        .containsEntry("fs.s3a.endpoint", "the bucket's")
        .containsEntry("fs.s3a.secret.key", "own")
        .doesNotContainValue("server's");
  }

  @Test
  void refusesWhatCouldCarryAKeyAway() {
    assertThatThrownBy(() -> access(ENDPOINT, "${fs.s3a.secret.key}")).hasMessageContaining("'${'");
    assertThatThrownBy(() -> access("http://me:canary@127.0.0.1:1", "own"))
        .hasMessageContaining("expected a URL")
        .hasMessageNotContaining("canary");
    try (Storage storage = new Storage(new Configuration(false), access(ENDPOINT, "own"))) {
      assertThatThrownBy(() -> storage.fileSystem(new Path("s3a://me:canary@b/x")))
          .hasMessageContaining("s3a://BUCKET/PATH")
          .hasMessageNotContaining("canary");
    }
  }

  private static S3Access access(String endpoint, String key) {
    return S3Access.of(
        Optional.ofNullable(endpoint), Optional.empty(), Optional.of(key), Optional.of(key));
  }
}
