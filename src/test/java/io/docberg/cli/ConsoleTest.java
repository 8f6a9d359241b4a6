package io.docberg.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.error.Secrets;
import java.io.StringWriter;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsoleTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private Instant now = Instant.EPOCH;

  @Test
  void showsWhatKilledAThreadOnlyWhenVerboseAndWithoutSecrets() {
    StringWriter shown = new StringWriter();
    Console filtered = new Console(new StringWriter(), shown, false, InstantSource.system());
    filtered.hide(Secrets.NONE.with(List.of("canary-value")));
    Thread worker = new Thread("worker");
    Exception failure = new IllegalStateException("refused canary-value");

    filtered.uncaughtHandler(false).uncaughtException(worker, failure);
    assertThat(shown.toString()).isEmpty();

    filtered.uncaughtHandler(true).uncaughtException(worker, failure);
    assertThat(shown.toString())
        .contains("The thread worker failed", "refused ***")
        .doesNotContain("canary");
  }

  @Test
  void drawsABarOnATerminalAndErasesItBeforeAnythingElse() {
    Console console = new Console(out, err, true, () -> now);
    console.progress("t", 0, 4_000_000_000L, 0);
    now = now.plusSeconds(25);
    console.progress("t", 1_000_000_000, 4_000_000_000L, 1_234_567);
    console.warn("careful");

    assertThat(err)
        .hasToString(
            "\r[###---------] 1.00 GB of 4.00 GB, 1,234,567 records, 40.0 MB/s, 1:15 left\033[K"
                + "\r\033[KWarning: careful\n");
    assertThat(out).hasToString("");
  }

  @Test
  void writesAPlainLineNowAndThenToALog() {
    Console console = new Console(out, err, false, () -> now);
    for (int second = 0; second <= 31; second++) {
      now = Instant.ofEpochSecond(second);
      console.progress("standard input", second * 1_000_000L, 0, second);
    }
    console.finished("standard input");

    assertThat(err.toString().lines())
        .containsExactly(
            "standard input: 15.0 MB, 15 records, 1.0 MB/s",
            "standard input: 30.0 MB, 30 records, 1.0 MB/s");
  }
}
