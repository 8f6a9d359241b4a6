package io.docberg.job.load;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Cli;
import io.docberg.testing.MongoServer;
import io.docberg.testing.Prerequisites;
import io.docberg.testing.Processes;
import io.docberg.testing.SharedSpark;
import io.docberg.testing.Wrapping;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveLoadTest {
  private final String namespace = SharedSpark.newNamespace();
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  /** Runs tar or zip in the test's folder, and gives the archive that its second word names. */
  private Path pack(String tool, Object... words) {
    Path program = Prerequisites.onPath(tool).orElseThrow(() -> Prerequisites.missing(tool));
    Processes.command(program, List.of(words)).in(loads.folder()).run().succeeded();
    return loads.folder().resolve(words[1].toString());
  }

  private static Map.Entry<String, byte[]> member(String name, String text) {
    return Map.entry(name, Loads.json(text).getBytes(UTF_8));
  }

  @Test
  void readsATarAsItsFolderAndNamesTheMemberOfAReject() throws IOException {
    loads.file("out/a.json", "{'id':1}", "{'id':2}");
    loads.file(
        "out/" + "long".repeat(40) + "/b.json.gz", Wrapping.GZIP.of("{\"id\":3}".getBytes(UTF_8)));
    loads.file("out/c.json", "{'id':4}", "torn");
    Stream.of("_SUCCESS", ".secret.json", "d.json.tmp")
        .forEach(name -> loads.file("out/" + name, "{'id':9}"));
    Files.createSymbolicLink(loads.folder().resolve("out/link.json"), Path.of("a.json"));
    Path archive = pack("tar", "czf", "out.tgz", "out");

    Cli first = loads.run(archive, "--lineage").succeeded();
    loads.load(archive, "--action", "merge");

    assertThat(counts(first.line())).containsExactly(1, 0, 5, 4, 1, 0);
    assertThat(first.err())
        .contains(
            "out.tgz!/out/c.json, record 2, byte 9",
            "Left out 3 files of",
            "1 hidden (.secret.json)",
            "1 linked",
            "1 still being written");
    assertThat(loads.ids()).containsExactly("1", "2", "3", "4");
    assertThat(
            rows(
                "SELECT _source_file, _record_number FROM "
                    + loads.table()
                    + " WHERE id IN ('2', '4') ORDER BY id"))
        .containsExactly(
            List.of("file:" + archive + "!/out/a.json", "2"),
            List.of("file:" + archive + "!/out/c.json", "1"));
    assertThat(rows("SELECT source_file, record_number, byte_offset FROM " + loads.rejects()))
        .containsExactly(List.of("file:" + archive + "!/out/c.json", "2", "9"));
  }

  @Test
  void aMergeTakesMembersInTheOrderOfTheirPaths() throws IOException {
    loads.load(
        loads.file(
            "x.tar",
            Wrapping.TAR.of(
                List.of(
                    member("part-10.json", "{'id':1,'v':10}"),
                    member("part-9.json", "{'id':1,'v':9}")))),
        "--action",
        "merge");

    assertThat(loads.docs()).containsExactly("{'id':1,'v':10}");
  }

  @Test
  void aZipOfCsvMakesATypedTableWithItsFoldersValues() {
    loads.file("region=eu/a.csv", "sku,n", "x,1");
    loads.file("__MACOSX/._a.csv", new byte[] {0, 5, 22, 7});

    Cli load = loads.run(pack("zip", "-qr", "sales.zip", "region=eu", "__MACOSX")).succeeded();

    assertThat(rows("SELECT sku, n + 1, region FROM " + loads.table()))
        .containsExactly(List.of("x", "2", "eu"));
    assertThat(load.err()).isEmpty();
  }

  @Test
  void theMembersOfAnArchiveAreDatasets() {
    loads.file("export/Patient.000.ndjson", "{'id':1}");
    loads.file("export/Patient.001.ndjson", "{'id':2}");
    loads.file("export/prices/a.csv", "sku,price", "x,2");
    Path archive = pack("tar", "cf", "export.tar", "export");

    Cli.run("load", archive, "--namespace", namespace).succeeded();

    assertThat(column("SELECT id FROM " + namespace + ".patient_raw"))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(column("SELECT price FROM " + namespace + ".prices")).containsExactly("2");
    assertThat(Cli.run("load", archive, "--namespace", namespace).succeeded().out())
        .containsPattern("patient +skipped");
    assertThat(loads.run(archive).exited(2).err())
        .contains("export.tar!/export/prices/a.csv as columns");
  }

  @Test
  void aZipOfOneSeriesOfJsonFilesNamesItsTable() throws IOException {
    Map<String, List<String>> archives =
        Map.of(
            "users.zip", List.of("export-2026.json"),
            "parts.zip", List.of("out/part-9.json", "out/part-10.json"),
            "regions.zip", List.of("region=eu/a.json", "region=us/a.json"),
            "shop.zip", List.of("orders.json", "items.json"),
            "packed.tar", List.of("only.json"));
    for (Map.Entry<String, List<String>> archive : archives.entrySet()) {
      Wrapping kind = archive.getKey().endsWith(".zip") ? Wrapping.ZIP : Wrapping.TAR;
      loads.file(
          "in/" + archive.getKey(),
          kind.of(archive.getValue().stream().map(name -> member(name, "{'id':1}")).toList()));
    }

    Cli load = Cli.runJson("load", loads.folder() + "/in/*", "--namespace", namespace, "--dry-run");

    assertThat(load.succeeded().lines())
        .extracting(
            line ->
                line.get("table").asText().replaceFirst(".*\\.", "")
                    + " "
                    + line.get("records_read"))
        .containsExactly(
            "items_raw 1",
            "only_raw 1",
            "orders_raw 1",
            "parts_raw 2",
            "regions_raw 2",
            "users_raw 1");
  }

  @Test
  void aZipGoesOnFillingTheTableThatHasItsName() throws IOException {
    Path zip =
        loads.file(
            "users.zip",
            Wrapping.ZIP.of(
                List.of(member("new.json", "{'id':1}"), member("old.json", "{'id':2}"))));
    Cli.run("load", zip, "--table", namespace + ".users_raw").succeeded();

    Cli again = Cli.runJson("load", zip, "--namespace", namespace, "--action", "overwrite");

    assertThat(again.succeeded().line().get("table").asText()).endsWith(".users_raw");
    assertThat(column("SELECT id FROM " + namespace + ".users_raw"))
        .containsExactlyInAnyOrder("1", "2");
  }

  /** The folder {@code shard}, and the one value of {@code dt} that is no date, come late. */
  private Path archiveWithFolders() throws IOException {
    return loads.file(
        "events.tar.gz",
        Wrapping.GZIP.of(
            Wrapping.TAR.of(
                List.of(
                    member("dt=2026-03-01/a.json", "{'id':1}" + " ".repeat(3 << 20)),
                    member("dt=latest/shard=7/a.json", "{'id':2}")))));
  }

  @Test
  void theFoldersInAnArchiveBecomeColumnsAndPartitions() throws IOException {
    Path archive = archiveWithFolders();
    String byShard = SharedSpark.newTable();

    Cli auto = loads.run(archive, "--columns", "auto").succeeded();
    Cli partitioned =
        Cli.run("load", archive, "--table", byShard, "--partition-by", "shard").succeeded();

    assertThat(auto.err())
        .contains("folder(dt)::string", "folder(shard)::bigint")
        .doesNotContain("not kept");
    assertThat(rows("SELECT dt, shard FROM " + loads.table() + " ORDER BY id"))
        .containsExactly(List.of("2026-03-01", "null"), List.of("latest", "7"));
    assertThat(column("SELECT partition.shard FROM " + byShard + ".partitions"))
        .containsExactlyInAnyOrder("null", "7");
    assertThat(partitioned.err())
        .contains("not kept", "'folder(shard)::string", ", folder(dt)::string'");

    Cli.run("alter", "--table", loads.table(), "--columns", "auto").succeeded();

    assertThat(column("SELECT shard FROM " + loads.table() + " ORDER BY id"))
        .containsExactly("null", "7");
  }

  @Test
  void alterFindsTheFoldersOfAnArchiveInTheLineage() throws IOException {
    assertThat(loads.run(archiveWithFolders(), "--lineage").succeeded().err()).contains("not kept");

    Cli.run("alter", "--table", loads.table(), "--partition-by", "dt").succeeded();

    assertThat(column("SELECT dt FROM " + loads.table() + " ORDER BY id"))
        .containsExactly("2026-03-01", "latest");
  }

  @Test
  void aMembersNameIsOnlyAName() throws IOException {
    String outside = loads.folder().resolve("planted.json").toString();
    Path archive =
        loads.file(
            "in/x.tar",
            Wrapping.TAR.of(
                List.of(member("../planted.json", "{'id':1}"), member(outside, "{'id':2}"))));

    loads.load(archive, "--action", "merge");

    assertThat(loads.ids()).containsExactly("1", "2");
    assertThat(Path.of(outside)).doesNotExist();
  }

  @Test
  void loadsWhatMongodumpWritesHoweverItIsPacked() throws IOException {
    MongoServer mongo = MongoServer.shared();
    // Large enough for the segments of two collections to alternate.
    for (String collection : List.of("users", "oplog")) {
      mongo.insert(
          namespace,
          collection,
          IntStream.range(0, 3000)
              .mapToObj(id -> "{_id: %d, text: '%s'}".formatted(id, "x".repeat(1000)))
              .toList());
    }
    mongo.run(namespace, "{create: 'empty'}");
    mongo.run(namespace, "{create: 'recent', viewOn: 'users', pipeline: []}");
    Path plain = loads.folder().resolve("plain");
    Path gzipped = loads.folder().resolve("dump.archive.gz");
    mongo.tool("mongodump", "--db", namespace, "--archive=" + plain).run().succeeded();
    mongo.tool("mongodump", "--db", namespace, "--gzip", "--archive=" + gzipped).run().succeeded();
    mongo
        .tool("mongodump", "--db", namespace, "--out", loads.folder().resolve("dump"))
        .run()
        .succeeded();
    Path zip = pack("zip", "-qr", "dump.zip", "dump");

    InputStream original = System.in;
    try (InputStream pipe = Files.newInputStream(gzipped)) {
      System.setIn(pipe);
      assertDatasets(Cli.runJson("load", "-", "--namespace", namespace, "--action", "overwrite"));
    } finally {
      System.setIn(original);
    }
    assertThat(
            rows(
                "SELECT count(*), sum(doc:_id::int) FROM %s.%s_users"
                    .formatted(namespace, namespace)))
        .containsExactly(List.of("3000", "4498500"));
    assertDatasets(Cli.runJson("load", zip, "--namespace", namespace, "--action", "overwrite"));
    for (Path source : List.of(plain, zip)) {
      assertThat(counts(loads.load(source, "--dry-run"))).containsExactly(1, 0, 6000, 6000, 0, 0);
    }

    byte[] bytes = Files.readAllBytes(plain);
    assertThat(loads.run(loads.file("cut", Arrays.copyOf(bytes, bytes.length / 2))).exited(3).err())
        .contains("mongodump archive ends early");
    bytes[new String(bytes, ISO_8859_1).indexOf("xxxx", bytes.length / 2)] = 'y';
    assertThat(loads.run(loads.file("flipped", bytes)).exited(3).err())
        .containsPattern("checksum of .*bson does not match");
    assertThat(loads.iceberg()).isEmpty();
  }

  private void assertDatasets(Cli load) {
    assertThat(load.succeeded().lines())
        .extracting(
            line ->
                line.get("table").asText().replaceFirst(".*" + namespace + "_", "")
                    + " "
                    + line.get("rows_written"))
        .containsExactly("empty_raw 0", "oplog_raw 3000", "users_raw 3000");
  }

  @Test
  void anOverwriteOfANamespaceKeepsRowsThatTheExportLacks() {
    loads.file("first/a.json", "{'id':1}");
    loads.file("first/b.json", "{'id':2}");
    loads.file("second/a.json");
    Cli.run("load", loads.folder().resolve("first"), "--namespace", namespace).succeeded();

    Cli second =
        Cli.run(
            "load",
            loads.folder().resolve("second"),
            "--namespace",
            namespace,
            "--action",
            "overwrite");

    assertThat(second.exited(3).err())
        .contains("would empty it", "no dataset for iceberg." + namespace + ".b_raw");
  }

  @Test
  void refusesWhatItCannotOpenByName() throws IOException {
    loads.file("a.json", "{'id':1}");
    Map<Path, String> causes =
        Map.of(
            pack("zip", "-qPsecret", "locked.zip", "a.json"), "with a password",
            loads.file(
                    "book.xlsx",
                    Wrapping.ZIP.of(List.of(member("[Content_Types].xml", "<Types/>")))),
                "spreadsheet",
            loads.file(
                    "twice.tar",
                    Wrapping.TAR.of(List.of(member("a.json", "1"), member("a.json", "2")))),
                "holds a.json twice");

    causes.forEach((file, cause) -> assertThat(loads.run(file).exited(3).err()).contains(cause));
    assertThat(loads.iceberg()).isEmpty();
  }
}
