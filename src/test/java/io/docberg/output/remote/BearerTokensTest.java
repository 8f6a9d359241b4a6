package io.docberg.output.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.testing.TokenIssuer;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BearerTokensTest {
  private Instant now = Instant.parse("2026-03-01T00:00:00Z");

  @Test
  void renewsAJwtShortlyBeforeItExpires(@TempDir Path folder) {
    TokenIssuer issuer = new TokenIssuer(folder);
    issuer.issue(now.plusSeconds(600));
    BearerTokens tokens = new BearerTokens(issuer.command(), () -> now);
    String first = tokens.current();
    issuer.issue(now.plusSeconds(1500));

    now = now.plusSeconds(470);
    assertThat(tokens.current()).isEqualTo(first);
    now = now.plusSeconds(20);
    assertThat(tokens.current()).isEqualTo(issuer.token()).isNotEqualTo(first);
    assertThat(issuer.calls()).isEqualTo(2);
  }

  @Test
  void takesAnyOtherTokenToLastFifteenMinutes() {
    BearerTokens tokens = new BearerTokens("echo opaque-$$", () -> now);
    String first = tokens.current();

    now = now.plusSeconds(12 * 60);
    assertThat(tokens.current()).isEqualTo(first);
    now = now.plusSeconds(2 * 60);
    assertThat(tokens.current()).isNotEqualTo(first);
  }

  @Test
  void keepsTheTokenOutOfQuotedAnswers() {
    BearerTokens tokens = new BearerTokens("printf 'canary\\r\\n'", () -> now);

    assertThat(tokens.quote("bad token\n" + tokens.current())).isEqualTo("bad token ***");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          echo canary; exit 4     | ended with status 4
          true                    | printed nothing
          cat                     | printed nothing
          echo {token:canary}     | printed something else
          echo canary; echo more  | printed something else
          yes canary 2>/dev/null  | printed something else
          """)
  void explainsACommandThatGivesNoToken(String command, String reason) {
    assertThatThrownBy(() -> new BearerTokens(command, () -> now).current())
        .hasMessageContaining(reason)
        .hasMessageNotContaining("canary");
  }
}
