package io.docberg.job.export;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.spark.version.SparkVersion;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An export deletes no table's files, and does not come back as other rows than it had. */
class ExportSafetyTest {
  private static final String[] RECORDS = {"{'id':'a','n':1}", "{'id':'b','n':2}"};

  @TempDir Path folder;
  private Loads source;
  private Loads copy;
  private Path out;

  @BeforeEach
  void start() {
    source = new Loads(folder.resolve("in"));
    copy = new Loads(folder.resolve("other"));
    out = folder.resolve("out");
    source.file("dt=1/a.json", RECORDS);
  }

  private Cli export(String table, String format) {
    return Cli.run("export", "--table", table, "--to", out, "--file-format", format, "--overwrite");
  }

  private Path part() throws IOException {
    try (Stream<Path> files = Files.list(out)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("part-"))
          .findAny()
          .orElseThrow();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "csv", "json"})
  void columnsAndLineageAreFilledAgain(String format) {
    source.load(source.folder(), "--columns=n::int", "--lineage");
    source.load(
        source.file("gone.json", "{'id':'c','gone':true}"),
        "--action=merge",
        "--delete-when=gone=true");
    for (String name :
        SparkVersion.hasVariant()
            ? List.of(source.table(), source.view())
            : List.of(source.table())) {
      export(name, format).succeeded();
      copy.load(out, "--layout=documents", "--columns=n::int", "--action=overwrite");
      assertThat(copy.docs()).containsExactly(RECORDS);
      assertThat(column("SELECT concat(id, n) FROM " + copy.table() + " ORDER BY id"))
          .containsExactly("a1", "b2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "csv"})
  void columnsThatNoLoadFillsAgainAreRefused(String format) {
    source.load(source.folder(), "--columns=folder(dt)::int");
    export(source.table(), format).succeeded();
    assertThat(copy.run(out, "--layout=documents").exited(2).err()).contains("--layout columns");
    assertThat(copy.iceberg()).isEmpty();
    copy.load(out);
    assertThat(copy.docs()).containsExactlyInAnyOrder(RECORDS);
  }

  @Test
  void jsonRowsWithAUsersColumnAreRefused() {
    source.load(source.folder());
    rows("ALTER TABLE " + source.table() + " ADD COLUMN note string");
    export(source.table(), "json").succeeded();
    assertThat(copy.run(out).exited(2).err()).contains("--layout columns");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void noHashIsHashedAgainAndNoValuePassesForOne(String format) throws IOException {
    String token = "ab".repeat(32);
    String view = SharedSpark.newTable();
    SharedSpark.session().conf().set("spark.docberg.hash.secret", "a key for tests");
    try {
      source.load(source.file("t.json", "{'id':1,'token':'" + token + "'}"), "--hash-fields=token");
      assertThat(source.docs()).singleElement().asString().doesNotContain(token);
      rows("CREATE VIEW " + view + " AS SELECT id, doc FROM " + source.table());
      export(view, format).succeeded();
      Path packed = folder.resolve("packed.zip");
      try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(packed))) {
        zip.putNextEntry(new ZipEntry(part().getFileName().toString()));
        Files.copy(part(), zip);
      }
      for (Path files : List.of(out, packed)) {
        assertThat(source.run(files).exited(2).err()).contains("hash them again");
      }
    } finally {
      SharedSpark.session().conf().unset("spark.docberg.hash.secret");
    }
    copy.load(out, "--layout=documents");
    assertThat(copy.docs()).isEqualTo(source.docs());
  }

  @Test
  void aColumnThatIsAddedToAnExportedFileIsNotLost() throws IOException {
    source.load(source.folder(), "--columns=n::int");
    export(source.table(), "csv").succeeded();
    Files.write(part(), Files.readAllLines(part()).stream().map(line -> line + ",note").toList());
    copy.run(out, "--layout=documents").exited(2);

    copy.load(
        copy.file("own.csv", "id,doc,title", "1,passport,A", "2,[draft],B"), "--layout=documents");
    assertThat(copy.docs())
        .containsExactly(
            "{'id':'1','doc':'passport','title':'A'}", "{'id':'2','doc':'[draft]','title':'B'}");
  }

  @Test
  void noOverwriteDeletesFilesThatAnotherTableHasInAnySnapshot() throws IOException {
    source.load(source.folder());
    export(source.table(), "parquet").succeeded();
    export(source.table(), "parquet").succeeded();
    String namespace = SharedSpark.newNamespace();
    String adopter = "iceberg." + namespace + ".inner.t";
    rows("CREATE NAMESPACE iceberg." + namespace + ".inner");
    rows("CREATE TABLE " + adopter + " (id string, doc string) USING iceberg");
    Cli.run("register", out, "--table", adopter).succeeded();
    Path registered = part();
    String chunks = SharedSpark.newTable();
    Cli.run("split", source.folder(), "--table", chunks).succeeded();

    assertThat(export(source.table(), "json").exited(2).err())
        .contains("files of the table " + adopter);
    Cli.run("split", source.folder(), "--to", out, "--action=overwrite").exited(2);
    rows("DELETE FROM " + adopter);
    Path link = Files.createSymbolicLink(folder.resolve("link"), out);
    assertThat(Cli.run("join", "--table", chunks, "--to", link, "--overwrite").exited(2).err())
        .contains(adopter);
    assertThat(registered).exists();

    rows("DROP TABLE " + adopter);
    export(source.table(), "json").succeeded();
    assertThat(registered).doesNotExist();
  }
}
