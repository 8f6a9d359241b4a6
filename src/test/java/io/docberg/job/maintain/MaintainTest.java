package io.docberg.job.maintain;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import io.docberg.testing.EveryFile;
import io.docberg.testing.FaultyCatalog;
import io.docberg.testing.OtherEngine;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaintainTest {
  private final String namespace = SharedSpark.newNamespace();
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder, namespace + ".t_raw");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void noFileHoldsWhatWasDeleted(String mode) throws IOException {
    loads.load(
        loads.file(
            "a.json", "{'id':'planted','name':'planted'}", "{'id':'2','name':'zed'}", "{'planted"),
        "--columns=name::string");
    loads.load(loads.file("b.json", "{'id':'planted','name':'planted again'}"), "--action=merge");
    rows(
        "ALTER TABLE %s SET TBLPROPERTIES ('write.delete.mode' = '%s')"
            .formatted(loads.table(), mode));
    rows("DELETE FROM " + loads.table() + " WHERE id = 'planted'");
    rows("DELETE FROM " + loads.rejects());
    Path folder = SharedSpark.warehouse().resolve(namespace);
    Files.writeString(
        folder.resolve("t_raw/data/00000-1-" + UUID.randomUUID() + ".orc"), "planted");
    assertThat(EveryFile.holding("planted", folder))
        .anyMatch(file -> file.toString().endsWith(".avro"));

    List<JsonNode> receipts = maintain("--older-than=0s").lines();

    assertThat(receipts)
        .hasSize(2)
        .allMatch(receipt -> receipt.get("snapshots_after").asInt() == 1);
    assertThat(EveryFile.holding("planted", folder)).isEmpty();
    Cli again = loads.run(loads.folder()).succeeded();
    assertThat(counts(again.line())).startsWith(0, 2);
    assertThat(again.err()).isEmpty();
    assertThat(loads.ids()).containsExactly("2");
  }

  @Test
  void youngTombstonesAndSnapshotsStayAndADryRunChangesNothing() {
    String[] merge = {"--action=merge", "--delete-when=gone=true"};
    loads.load(loads.file("a.json", "{'id':1}", "{'id':2}", "{'id':3}"));
    loads.load(loads.file("b.json", "{'id':1,'gone':true}"), merge[0], merge[1]);

    JsonNode week = maintain().line();
    assertThat(
            Stream.of("files_before", "files_after", "tombstones_dropped")
                .map(field -> week.get(field).asInt()))
        .containsExactly(3, 1, 0);
    assertThat(week.get("snapshots_after").asInt()).isGreaterThan(2);
    assertThat(maintain("--older-than=0s", "--dry-run").line().get("tombstones_dropped").asInt())
        .isOne();
    assertThat(loads.ids()).containsExactly("1", "2", "3");

    assertThat(
            rows(
                "PROC iceberg.system.maintain(namespace => '%s', older_than => '0s')"
                    .formatted(namespace)))
        .hasSize(1);
    assertThat(loads.ids()).containsExactly("2", "3");
    loads.load(loads.file("c.json", "{'id':4}"), "--branch=audit");
    assertThat(maintain("--older-than=0s").err()).contains("deleted rows in them", "audit");
    assertThat(Cli.runJson("history", "--table", loads.table()).lines()).hasSize(2);
  }

  @Test
  void aLoadThatIsRunningLosesNoFile() {
    loads = new Loads(loads.folder(), FaultyCatalog.newTable());
    loads.load(loads.file("0.json", "{'id':0}", "{'id':1}"));
    loads.load(loads.file("1.json", "{'id':2}"));
    int next = 3;
    for (String step : List.of("write .*/t/.*avro", "swap t")) {
      Path file = loads.file(next + ".json", "{'id':1,'v':" + next + "}", "{'id':" + next++ + "}");
      FaultyCatalog.with(
          FaultyCatalog.once(
              step,
              () ->
                  CompletableFuture.runAsync(
                          () -> maintain("--older-than=0s"), task -> new Thread(task).start())
                      .join()),
          () -> loads.load(file, "--action=merge"));
    }
    assertThat(loads.docs())
        .containsExactly("{'id':0}", "{'id':1,'v':4}", "{'id':2}", "{'id':3}", "{'id':4}");
  }

  @Test
  void besideAppendsAndMergesNoRowIsLostAndNoLoadFails() {
    loads.load(loads.file("0.json", "{'id':0}"));
    int count = Integer.getInteger("maintain.loads", 12);
    CompletableFuture<Void> loading =
        CompletableFuture.runAsync(
            () -> {
              for (int id = 1; id <= count; id++) {
                loads.load(
                    id % 2 == 0
                        ? loads.file(id + ".json", "{'id':" + id + "}", "{'id':0,'v':" + id + "}")
                        : loads.file(id + ".json", "{'id':" + id + "}"),
                    id % 2 == 0 ? "--action=merge" : "--action=append");
              }
            },
            task -> new Thread(task).start());
    while (!loading.isDone()) {
      maintain("--older-than=0s");
    }
    loading.join();

    assertThat(loads.docs()).hasSize(count + 1).contains("{'id':0,'v':" + count + "}");
    assertThat(counts(loads.load(loads.folder()))).startsWith(0, count + 1);
  }

  @Test
  void registeredFilesAndThoseOfATableInTheSameFolderAreSpared() throws IOException {
    Path lake = loads.folder().resolve("lake");
    String location = loads.folder().resolve("shared").toString();
    SharedSpark.session().range(0, 4, 1, 2).write().parquet(lake.toString());
    rows("CREATE NAMESPACE " + namespace);
    rows(
        "CREATE TABLE %s (id bigint) USING iceberg LOCATION '%s'"
            .formatted(loads.table(), location));
    rows(
        "CREATE TABLE %s USING iceberg LOCATION '%s' AS SELECT 1 AS id"
            .formatted(loads.view(), location));
    Cli.run("register", lake, "--table", loads.table()).succeeded();

    Cli run = maintain("--older-than=0s");

    assertThat(run.line().get("files_after").asInt()).isOne();
    assertThat(run.err()).contains("shares its folder");
    assertThat(SharedSpark.session().read().parquet(lake.toString()).count()).isEqualTo(4);
    assertThat(column("SELECT id FROM " + loads.view())).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({
    "compaction, data",
    "overwrite, data",
    "overwrite, metadata",
    "expiry and overwrite, lake"
  })
  void filesThatWereRegisteredWithinTheTablesFolderStayForGood(String end, String subfolder)
      throws IOException {
    Loads other = new Loads(loads.folder());
    other.load(loads.file("a.json", "{'id':1}"));
    loads.load(loads.file("b.json", "{'id':2}"));
    // With field ids and a writer's name, it is just like an orphan.
    Path file = folderOfTable().resolve(subfolder + "/00000-1-" + UUID.randomUUID() + ".parquet");
    Files.createDirectories(file.getParent());
    Files.copy(OtherEngine.path(column("SELECT _file FROM " + other.table()).get(0)), file);
    Cli.run("register", file, "--table", loads.table()).succeeded();
    if (end.startsWith("expiry")) {
      loads.load(loads.file("c.json", "{'id':3}"));
      OtherEngine.expireAll(loads.iceberg().orElseThrow());
    }
    if (end.endsWith("overwrite")) {
      loads.load(loads.file("d.json", "{'id':4}"), "--action=overwrite");
    }

    assertThat(maintain("--older-than=0s").err()).isEmpty();
    loads.load(loads.file("e.json", "{'id':5}"), "--action=overwrite");
    assertThat(maintain("--older-than=0s").err()).isEmpty();
    assertThat(maintain("--older-than=0s").line().get("orphans_removed").asInt()).isZero();

    assertThat(file).exists();
    assertThat(OtherEngine.filesUnder(folderOfTable()))
        .filteredOn(left -> left.toString().endsWith(".parquet"))
        .hasSize(2);
  }

  @Test
  void onlyWhatAWriterLeftIsAnOrphan() throws IOException {
    loads.load(loads.file("a.json", "{'id':1}"));
    Path data = folderOfTable().resolve("data");
    Path orphan = data.resolve("00000-1-" + UUID.randomUUID() + ".parquet");
    Files.copy(OtherEngine.path(column("SELECT _file FROM " + loads.table()).get(0)), orphan);
    SharedSpark.session()
        .sql("SELECT '2' AS id, '{}' AS doc")
        .write()
        .parquet(data.resolve("waiting").toString());
    Path source = Files.writeString(data.resolve("next.json"), "{}");
    for (Path file : OtherEngine.filesUnder(data)) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }

    Cli run = maintain();

    assertThat(run.line().get("orphans_removed").asInt()).isOne();
    assertThat(run.err()).contains("next.json", "They stay");
    assertThat(orphan).doesNotExist();
    assertThat(source).exists();
    Cli.run("register", data.resolve("waiting"), "--table", loads.table()).succeeded();
    assertThat(loads.ids()).containsExactly("1", "2");
  }

  private Path folderOfTable() {
    return OtherEngine.path(loads.iceberg().orElseThrow().location());
  }

  private Cli maintain(String... options) {
    return Cli.runJson(
            Stream.concat(Stream.of("maintain", "--table", loads.table()), Stream.of(options))
                .toArray())
        .succeeded();
  }
}
