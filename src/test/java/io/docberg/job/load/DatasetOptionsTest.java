package io.docberg.job.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No dataset misses its masks for the sake of its name. */
class DatasetOptionsTest {
  private static final String RECORD = "{'id':1,'a':1,'b':1,'c':1,'d':1}";

  private final String namespace = SharedSpark.newNamespace();
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  private Cli load(String yaml, Object... more) {
    Path file = loads.file("options.yaml", ("sources: in/\n" + yaml).getBytes(UTF_8));
    return Cli.runJson(
        ArrayUtils.addAll(
            new Object[] {"load", "--options-file", file, "--namespace", namespace}, more));
  }

  private Loads table(String dataset) {
    return new Loads(loads.folder(), namespace + "." + dataset + "_raw");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", '*': {lineage: true}"})
  void aNewDatasetIsRefusedWhileMasksHaveMatchedNothing(String catchAll) {
    loads.file("in/export.zip", BadFilesTest.zipOf("users.json"));
    loads.file("in/orders.json", RECORD);
    assertThat(
            load("datasets: {users: {drop-fields: id}, orders: " + catchAll + "}").exited(2).err())
        .contains("new dataset export", "masks for users");
    assertThat(table("export").iceberg()).isEmpty();
    assertThat(table("orders").ids()).containsExactly("1");
  }

  @Test
  void onceMasksHaveATableOnlyItsNameWithADateIsRefused() {
    String yaml = "datasets: {users: {drop-fields: a}}";
    Path users = loads.file("in/users.json", RECORD);
    load(yaml).succeeded();
    assertThat(users.toFile().delete()).isTrue();
    loads.file("in/orders.json", RECORD);
    load(yaml).succeeded();

    loads.file("in/users-2026-03-12.json", RECORD);
    assertThat(load(yaml).exited(2).err()).contains("new dataset users_2026_03_12");
    assertThat(table("users_2026_03_12").iceberg()).isEmpty();
    load("datasets: {users*: {drop-fields: a}}").succeeded();
    assertThat(table("users_2026_03_12").docs()).containsExactly("{'id':1,'b':1,'c':1,'d':1}");
  }

  @Test
  void aGlobWithMasksCountsItsTablesAndSparesThoseOfOthers() {
    loads.file("in/orders.json", RECORD);
    load("").succeeded();
    String yaml = "datasets: {users_*: {drop-fields: a}}";
    load(yaml).succeeded();
    loads.file("in/teams.json", RECORD);
    load(yaml).exited(2);
    Path users = loads.file("in/users_1.json", RECORD);
    load(yaml, "--exclude=teams*").succeeded();
    assertThat(users.toFile().delete()).isTrue();
    load(yaml).succeeded();
    assertThat(table("teams").docs()).containsExactly(RECORD);
  }

  @Test
  void masksAddUpAndOtherwiseTheNarrowestEntryWins() {
    List.of("users", "users_eu", "teams")
        .forEach(name -> loads.file("in/" + name + ".json", RECORD));
    String yaml =
        """
        drop-fields: a
        datasets:
          '*': {action: overwrite, drop-fields: b}
          user*: {action: merge, drop-fields: c}
          users: {action: append, drop-fields: [d, c]}
        """;
    assertThat(load(yaml).succeeded().lines())
        .map(line -> line.get("action").asText())
        .containsExactly("overwrite", "append", "merge");
    assertThat(table("teams").docs()).containsExactly("{'id':1,'c':1,'d':1}");
    assertThat(table("users_eu").docs()).containsExactly("{'id':1,'d':1}");
    assertThat(table("users").docs()).containsExactly("{'id':1}");
  }

  @Test
  void theCommandLineAddsToTheMasksOfTheFile() {
    loads.file("in/users.json", RECORD);
    load(
            "drop-fields: a\ndatasets: {users: {drop-fields: b}, u*: {drop-fields: none}}",
            "--drop-fields=c")
        .succeeded();
    assertThat(table("users").docs()).containsExactly("{'id':1,'d':1}");
    assertThat(load("datasets: {'users[': }").exited(2).err()).contains("line 2", "no glob");
  }
}
