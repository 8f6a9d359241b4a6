package io.docberg.release;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.spark.version.SparkVersion;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What release 0.1.0 stored, as {@code make-fixtures} had it do, in the hands of today's code. */
class ReleasedTablesTest {
  private static final String ROOT = "viewfs://release/stored/";
  private static final String IN = ROOT + "in/";

  @TempDir static Path stored;
  @TempDir Path folder;

  @BeforeAll
  static void mount() throws IOException, InterruptedException {
    ProcessBuilder tar =
        new ProcessBuilder(
            "tar", "-xf", "src/test/resources/release/0.1.0.tar.gz", "-C", stored.toString());
    assertThat(tar.start().waitFor()).isZero();
    SparkSession spark = SharedSpark.session();
    spark
        .sparkContext()
        .hadoopConfiguration()
        .set("fs.viewfs.mounttable.release.link./stored", stored.toUri().toString());
    Map.of(
            "", "org.apache.iceberg.spark.SparkCatalog",
            ".catalog-impl", "io.docberg.job.session.SqliteCatalog",
            ".database", stored.resolve("catalog.db").toString(),
            ".warehouse", ROOT + "warehouse",
            ".cache-enabled", "false")
        .forEach((key, value) -> spark.conf().set("spark.sql.catalog.released" + key, value));
  }

  @Test
  void documentsKeepTheirViewRecordRejectsAndFlatTables() {
    Loads loads = new Loads(folder, "released.db.documents_raw");
    Object[] known = {IN + "a.json", IN + "b.json", IN + "c.json"};
    String tags =
        "SELECT concat(sku, value) FROM released.db.flat p JOIN released.db.flat__tags c ON c._parent_row_id = p._ROW_ID ORDER BY 1";
    String rejects = "SELECT string(raw) FROM " + loads.rejects();
    String documents = SparkVersion.hasVariant() ? loads.view() : loads.table();
    assertThat(column("SELECT doc:sku::string FROM " + documents + " ORDER BY 1"))
        .containsExactly("a", "b", "c", "d");
    assertThat(column(tags)).containsExactly("ax", "ay", "bz", "dw");
    assertThat(column(rejects)).containsExactly("{\"sku\":\"torn");
    assertThat(counts(loads.load(known))).startsWith(0, 3);

    loads.load(loads.file("more.json", "{'sku':'b','tags':['q']}", "bad"), "--action=merge");
    assertThat(loads.ids()).containsExactly("a", "b", "c", "d");
    assertThat(counts(loads.load(known))).startsWith(0, 3);
    assertThat(Cli.runJson("history", "--table", loads.table()).lines()).hasSize(4);

    Object[] flatten = {"flatten", "--table", loads.table(), "--into", "released.db.flat"};
    assertThat(Cli.run(flatten).succeeded().err()).contains("an older docberg made it");
    assertThat(column(tags)).containsExactly("ax", "ay", "bq", "dw");

    loads.load(IN + "a.json", "--action=merge");
    assertThat(Cli.run(flatten).succeeded().out()).contains("changes only");
    assertThat(column(tags)).containsExactly("ax", "ay", "bz", "dw");
    assertThat(column(rejects)).containsExactlyInAnyOrder("{\"sku\":\"torn", "bad");
  }

  @Test
  void aMergedTableMergesAgainAndGoesBackWithARollback() {
    mergeAgainAndRollBack("merged");
  }

  @Test
  @Tag("variant")
  void soDoesOneOfVariants() {
    mergeAgainAndRollBack("variant");
  }

  private void mergeAgainAndRollBack(String name) {
    Loads loads = new Loads(folder, "released.db." + name + "_raw");
    String documents = SparkVersion.hasVariant() ? loads.view() : loads.table();
    String values = "SELECT concat(id, '=', doc:v::string) FROM " + documents + " ORDER BY 1";
    long first = loads.iceberg().orElseThrow().currentSnapshot().parentId();
    assertThat(column(values)).containsExactly("1=1", "2=2", "3=1", "4=2");
    if (name.equals("variant")) {
      Cli.run("alter", "--table", loads.table(), "--columns=v::int", "--partition-by=v")
          .succeeded();
      assertThat(column("SELECT sum(v) FROM " + loads.view())).containsExactly("6");
    }

    Path late = loads.file("late.json", "{'id':2,'v':0}", "{'id':3,'v':3}");
    assertThat(counts(loads.load(late, "--action=merge", "--order-by=v")))
        .containsExactly(1, 0, 2, 1, 0, 1);
    assertThat(column(values)).containsExactly("1=1", "2=2", "3=3", "4=2");
    assertThat(counts(loads.load(IN + "old.json", IN + "new.json"))).startsWith(0, 2);

    loads.iceberg().orElseThrow().manageSnapshots().rollbackTo(first).commit();
    assertThat(counts(loads.load(IN + "old.json", IN + "new.json"))).startsWith(1, 1, 2);
  }

  @Test
  void typedRowsAreSkippedAndMergedInto() {
    Loads loads = new Loads(folder, "released.db.typed");
    assertThat(counts(loads.load(IN + "rows.csv"))).startsWith(0, 1);
    loads.load(
        loads.file("more.csv", "id,name", "2,Oak", "3,Yew"), "--action=merge", "--id-columns=id");
    assertThat(
            column("SELECT concat_ws(' ', id, name, born) FROM " + loads.table() + " ORDER BY 1"))
        .containsExactly("1 Ash 2001-02-03", "2 Oak 2004-05-06", "3 Yew");
  }

  @Test
  void chunksAreSkippedFlattenedAndJoined() throws IOException {
    String flat = SharedSpark.newTable();
    assertThat(counts(Cli.runJson("split", IN + "giant.json", "--table=released.db.chunks").line()))
        .startsWith(0, 1);
    Cli.run("flatten", "--table=released.db.chunks", "--into", flat).succeeded();
    assertThat(column("SELECT sum(n) FROM " + flat + "__items")).containsExactly("5050");

    Cli.run("join", ROOT + "chunk-folder", "--to", folder).succeeded();
    try (Stream<Path> joined = Files.list(folder)) {
      assertThat(joined.filter(file -> file.toString().endsWith("json")))
          .singleElement()
          .satisfies(
              file -> assertThat(file).hasSameTextualContentAs(stored.resolve("in/giant.json")));
    }
  }

  @Test
  void aPushJournalStillTellsWhatWasSent() throws IOException, SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("warehouse.db");
    try (Connection warehouse = DriverManager.getConnection(url)) {
      warehouse.createStatement().execute("CREATE TABLE pushed AS SELECT '1' AS id, '{}' AS doc");
    }
    push(url, Files.createFile(folder.resolve("empty.json")));
    try (Stream<Path> states = Files.list(folder.resolve("state"))) {
      Files.copy(
          stored.resolve("journal.json"),
          states.findFirst().orElseThrow().resolve("journal.json"),
          StandardCopyOption.REPLACE_EXISTING);
    }
    assertThat(push(url, IN + "old.json").line().get("files_skipped").asInt()).isOne();
  }

  private Cli push(String url, Object source) {
    return Cli.runJson(
            "push",
            source,
            "--table=pushed",
            "--api=http://127.0.0.1",
            "--jdbc-url=" + url,
            "--token-command=echo token",
            "--state-dir=" + folder.resolve("state"))
        .succeeded();
  }
}
