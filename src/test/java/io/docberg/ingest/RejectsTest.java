package io.docberg.ingest;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RejectsTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @Test
  void keepsEachRejectOnceWithItsPlaceAlsoWhenTheLoadFails() {
    Path other = loads.file("other.json", "{'id':0}", "bad");
    loads.load(other);
    Path file =
        loads.file(
            "a.json", "{'id':1}", "{'id':2,'u':'ht{'id':3}", "", "{'id':4}", "{'id':5} junk");
    String query =
        "SELECT record_number, byte_offset, string(raw) FROM %s WHERE source_file LIKE '%%/a.json' ORDER BY 1"
            .formatted(loads.rejects());
    List<List<String>> expected =
        List.of(
            List.of("2", "9", Loads.json("{'id':2,'u':'ht{'id':3}")),
            List.of("4", "43", "{\"id\":5} junk"));

    assertThat(loads.run(file).exited(3).err())
        .contains("2 of 4 records are bad, and the limit is 1", "--max-rejects", loads.rejects())
        .containsOnlyOnce("record 2, byte 9");
    assertThat(loads.ids()).containsExactly("0");
    assertThat(rows(query)).isEqualTo(expected);

    JsonNode receipt = loads.load(file, "--max-rejects", "50%");
    assertThat(counts(receipt)).containsExactly(1, 0, 4, 2, 2, 0);
    assertThat(rows(query)).isEqualTo(expected);
    assertThat(column("SELECT load_id FROM " + loads.rejects()))
        .hasSize(3)
        .contains(receipt.get("load_id").asText());
  }

  @Test
  void otherContentAtTheSamePathKeepsTheEarlierRejects() {
    loads.load(loads.file("daily.json", "{'id':1}", "monday"), "--action=merge");
    rows("ALTER TABLE " + loads.rejects() + " ADD COLUMN mended boolean FIRST");
    loads.run(loads.file("daily.json", "tuesday"), "--action=merge").exited(3);
    Path wednesday = loads.file("daily.json", "{'id':2}", "wednesday");
    loads.load(wednesday, "--action=merge");
    loads.load(wednesday, "--action=merge");

    assertThat(column("SELECT string(raw) FROM " + loads.rejects()))
        .containsExactlyInAnyOrder("monday", "tuesday", "wednesday");
  }

  @Test
  void allowsOneInAHundredButNotAFileOfNothingGood() {
    String[] lines =
        IntStream.range(0, 200)
            .mapToObj(id -> id < 2 ? "bad" : "{'id':" + id + "}")
            .toArray(String[]::new);

    loads.run(loads.file("a.json", Arrays.copyOf(lines, 199))).exited(3);
    assertThat(loads.run(loads.file("b.json", "bad"), "--max-rejects", "100%").exited(3).err())
        .contains("no record is good");
    assertThat(loads.iceberg()).isEmpty();
    assertThat(counts(loads.load(loads.file("a.json", lines))))
        .containsExactly(1, 0, 200, 198, 2, 0);
  }

  /** Runs the commands of the manual's section, so that the two cannot part. */
  @Test
  void repairsRejectsAsTheManualSays() throws IOException {
    String section = Files.readString(Path.of("docs/loading.md")).split("### Repairing rejects")[1];
    String commands =
        section
            .split("```sh\n|```")[1]
            .replace("json.events", loads.view())
            .replace("repaired/", loads.folder() + "/repaired/")
            .replace("\\\n", "");

    for (String command : commands.split("submit/docberg ")) {
      if (!command.isBlank()) {
        Cli.run(
                Pattern.compile("\"([^\"]*)\"|\\S+")
                    .matcher(command)
                    .results()
                    .map(word -> word.group(1) == null ? word.group() : word.group(1))
                    .toArray())
            .succeeded();
      }
    }

    assertThat(loads.ids()).containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
  }
}
