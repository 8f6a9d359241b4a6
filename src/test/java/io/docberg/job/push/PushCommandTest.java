package io.docberg.job.push;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.output.remote.Backoff;
import io.docberg.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a push settles before it uploads anything. */
class PushCommandTest {
  @TempDir Path folder;
  private final Map<String, String> options = new HashMap<>();
  private Path source;

  @BeforeEach
  void describeAWarehouse() throws IOException {
    source = Files.writeString(folder.resolve("empty.json"), "");
    options.put("--table", "users");
    options.put("--api", "http://127.0.0.1");
    options.put("--jdbc-url", "jdbc:sqlite:" + folder.resolve("warehouse.db"));
    options.put("--token-command", "echo token");
    options.put("--state-dir", folder.resolve("state").toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --table       | my table; x              | letters, digits and underscores
          --view        | a.b-c                    | letters, digits and underscores
          --api         | 127.0.0.1:8080           | an http or https URL
          --chunk-size  | 5GB                      | at most 4GiB
          --jdbc-url    | jdbc:none:pass=canary    | --jdbc-driver JAR
          --jdbc-driver | missing.jar              | missing.jar does not exist
          """)
  void refusesWrongUsage(String option, String value, String reason) {
    options.put(option, value);

    assertThat(push().exited(2).err()).contains(reason).doesNotContain("canary");
  }

  @Test
  void refusesFilesThatHoldNoDocuments() throws IOException {
    source = Files.writeString(folder.resolve("users.csv"), "id\n1\n");

    assertThat(push().exited(2).err()).contains("push reads JSON and BSON");
  }

  @Test
  void failsWhenNoRecordIsGood() throws IOException {
    Files.writeString(source, "junk\n");

    assertThat(push().exited(3).err()).contains("no record is good", "empty.json, record 1");
  }

  @Test
  void refusesAJournalThatItCannotRead() throws IOException {
    push().succeeded();
    Path journal;
    try (Stream<Path> folders = Files.list(folder.resolve("state"))) {
      journal = folders.findFirst().orElseThrow().resolve("journal.json");
    }
    String good = Files.readString(journal);

    Files.writeString(journal, good.replace("\"version\" : 1", "\"version\" : 2"));
    assertThat(push().exited(1).err()).contains(journal.toString(), "not of version 1");
    Files.writeString(journal, good.substring(0, 40));
    assertThat(push().exited(1).err()).contains("it is damaged");
  }

  @Test
  void pausesDoubleUpToTheCap() {
    assertThat(IntStream.of(1, 2, 5, 6, 99).mapToObj(Backoff.DEFAULT::pauseAfter))
        .map(Duration::toSeconds)
        .containsExactly(1L, 2L, 16L, 30L, 30L);
  }

  private Cli push() {
    return Cli.run(Stream.concat(Stream.of("push", source), options.entrySet().stream()).toArray());
  }
}
