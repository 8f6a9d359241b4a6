package io.docberg.job.load;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.job.load.Loads.json;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that go on past files that are damaged, have changed, or are not wanted. */
public class BadFilesTest {
  private static final String SKIP = "--damaged-files=skip";

  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  public static byte[] gzipped(int firstId, int count) {
    Random random = new Random(firstId);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      for (int id = firstId; id < firstId + count; id++) {
        gzip.write(json("{'id':%d,'r':%d}\n").formatted(id, random.nextLong()).getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static byte[] cut(byte[] whole) {
    return Arrays.copyOf(whole, whole.length - 30);
  }

  private static List<String> damaged(JsonNode receipt) {
    List<String> names = new ArrayList<>();
    receipt
        .required("files_damaged")
        .forEach(uri -> names.add(uri.asText().replaceFirst(".*/", "")));
    return names;
  }

  @Test
  void aDamagedFileGivesNoRowAndIsTriedAgainOnceItChanges() {
    loads.file("a.json", "{'id':'a'}");
    loads.file("b.json.gz", cut(gzipped(0, 3000)));
    loads.file("c.json", "[{'id':'c'},");
    loads.file("d.json", "{'id':'d'}");
    loads.run(loads.folder()).exited(3);

    assertThat(damaged(loads.load(loads.folder(), SKIP, "--dry-run"))).hasSize(2);
    Cli first = loads.run(loads.folder(), SKIP).succeeded();
    assertThat(counts(first.line())).containsExactly(2, 0, 2, 2, 0, 0);
    assertThat(damaged(first.line())).containsExactly("b.json.gz", "c.json");
    assertThat(first.err()).contains("Left out a damaged file", "b.json.gz");
    assertThat(loads.ids()).containsExactly("a", "d");
    assertThat(
            column(
                "SELECT reason FROM "
                    + loads.rejects()
                    + " WHERE record_number IS NULL ORDER BY source_file"))
        .hasSize(2)
        .first()
        .asString()
        .contains("ends early");

    Cli second = loads.run(loads.folder(), SKIP).succeeded();
    assertThat(counts(second.line())).startsWith(0, 4);
    assertThat(damaged(second.line())).isEmpty();
    assertThat(second.err()).contains("damaged before", "b.json.gz and 1 more");
    loads.run(loads.folder()).exited(3);

    loads.file("b.json.gz", gzipped(0, 3000));
    assertThat(counts(loads.load(loads.folder(), SKIP))).containsExactly(1, 3, 3000, 3000, 0, 0);
    assertThat(loads.ids()).hasSize(3002).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cut", "checksum"})
  void soundRangesOfADamagedFileGiveNoRowEither(String fault) {
    byte[] bytes = gzipped(0, 60_000);
    bytes[bytes.length - 6] ^= 1;
    loads.file("big.json.gz", fault.equals("cut") ? cut(bytes) : bytes);
    loads.file("small.json", "{'id':'s'}");
    assertThat(damaged(loads.load(loads.folder(), SKIP, "--split-size=200KB", "--lineage")))
        .containsExactly("big.json.gz");
    assertThat(loads.ids()).containsExactly("s");
  }

  @Test
  void aFirstLoadOfOnlyDamageMakesNoTableAndAMergeListsItOnce() {
    loads.file("a.json.gz", cut(gzipped(0, 100)));
    assertThat(damaged(loads.load(loads.folder(), SKIP))).containsExactly("a.json.gz");
    assertThat(loads.iceberg()).isEmpty();
    loads.file("b.json", "{'id':1}");
    assertThat(damaged(loads.load(loads.folder(), SKIP, "--action=merge"))).hasSize(1);
    assertThat(column("SELECT count(*) FROM " + loads.rejects())).containsExactly("1");
    assertThat(loads.ids()).containsExactly("1");
  }

  @Test
  void aDamagedFileLeavesNoColumnInATypedTable() {
    loads.file("a.json", "{'k':1}");
    loads.file("b.json.gz", cut(gzipped(0, 3000)));
    assertThat(damaged(loads.load(loads.folder(), SKIP, "--layout=columns"))).hasSize(1);
    assertThat(rows("SELECT * FROM " + loads.table())).containsExactly(List.of("1"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--action=append",
        "--action=merge",
        "--layout=columns",
        "--columns=auto",
        "--drop-fields=x",
        "--records-at=/rows"
      })
  void aFileWithNoGoodRecordIsDamagedAloneOrNot(String option) {
    loads.file("x.json", "oops");
    loads.run(loads.folder(), option).exited(3);
    assertThat(damaged(loads.load(loads.folder(), SKIP, option, "--dry-run")))
        .containsExactly("x.json");
    assertThat(damaged(loads.load(loads.folder(), SKIP, option))).containsExactly("x.json");
    loads.load(loads.folder(), SKIP, option);

    loads.file("a.json", "{'id':1,'x':1,'rows':[{'id':1}]}");
    loads.file("y.json", "Latest rows:", "[{'id':2}]");
    assertThat(damaged(loads.load(loads.folder(), SKIP, option))).contains("y.json");
    assertThat(loads.ids()).containsExactly("1");
  }

  @Test
  void aFileWhoseOwnRejectsAreTooManyIsDamaged() {
    loads.file("a.json", "{'id':1}", "torn");
    loads.file("b.json", "{'id':2}", "torn", "torn");
    Cli run = loads.run(loads.folder(), SKIP).succeeded();
    assertThat(counts(run.line())).containsExactly(1, 0, 2, 1, 1, 0);
    assertThat(run.err()).contains("b.json: 2 of its 3 records are bad");
    assertThat(column("SELECT string(raw) FROM " + loads.rejects()))
        .containsExactlyInAnyOrder("torn", "null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--files=all", "--files=new", "--where=id < '9'"})
  void anOverwriteKeepsTheRowsOfADamagedFile(String option) {
    Object[] overwrite = {loads.folder(), "--action=overwrite", SKIP, option};
    loads.file("a.json", "{'id':1}");
    loads.file("b.json", "{'id':2}");
    loads.file("never.json", "[{'id':3},");
    loads.load(overwrite);
    loads.file("a.json", "{'id':11}");
    loads.load(overwrite);

    for (String damage : List.of("[{'id':2},", "oops")) {
      loads.file("b.json", damage);
      assertThat(loads.run(overwrite).exited(3).err()).contains("b.json is damaged", "unchanged");
    }
    // A merge goes on without the file, and leaves a note of it.
    loads.load(loads.folder(), "--action=merge", SKIP);
    loads.run(overwrite).exited(3);
    assertThat(loads.ids()).containsExactly("11", "2");
    loads.file("a.json", "{'id':111}");
    loads.load(ArrayUtils.addAll(overwrite, "--exclude=b.json", "--exclude=never.json"));
    assertThat(loads.ids()).containsExactly("111");
  }

  @Test
  void anOverwriteKeepsTheRowsThatADamagedFileMayStandFor() {
    loads.load(loads.file("monday/1.json", "{'id':1}"), loads.file("monday/2.json", "{'id':2}"));
    loads
        .run(
            loads.file("tuesday/3.json", "{'id':1}"),
            loads.file("tuesday/4.json", "[{'id':2},"),
            "--action=overwrite",
            SKIP)
        .exited(3);
    assertThat(loads.ids()).containsExactly("1", "2");
  }

  @Test
  void anOverwriteOfAnExportNeedsItsDamagedArchive() {
    String namespace = SharedSpark.newNamespace();
    byte[] whole = zipOf("users.json", "teams.json");
    Object[] load = {
      "load", loads.file("all.zip", whole), "--namespace", namespace, "--action=overwrite", SKIP
    };
    Cli.run(load).succeeded();
    loads.file("all.zip", cut(whole));
    assertThat(Cli.run(load).exited(3).err()).contains("all.zip", "No table was changed");
    assertThat(column("SELECT id FROM " + namespace + ".users_raw")).containsExactly("users.json");
  }

  @Test
  void aChangedFileIsSkippedOrItsRowsAreSwapped() {
    loads.file("a.json", "{'id':1}", "{'id':2}");
    loads.file("b.json", "{'id':3}");
    loads.load(loads.folder(), "--lineage");
    loads.file("a.json", "{'id':1}", "{'id':4}", "{'id':5}");
    loads.file("c.json", "{'id':6}");
    assertThat(loads.run(loads.folder()).exited(3).err()).contains("--changed-files");

    Cli skipped = loads.run(loads.folder(), "--changed-files=skip").succeeded();
    assertThat(skipped.err()).contains("has changed", "a.json");
    assertThat(loads.ids()).containsExactly("1", "2", "3", "6");

    JsonNode replaced = loads.load(loads.folder(), "--changed-files=replace");
    assertThat(counts(replaced)).startsWith(1, 2, 3, 3);
    assertThat(replaced.get("rows_deleted").asInt()).isEqualTo(2);
    assertThat(loads.ids()).containsExactly("1", "3", "4", "5", "6");
    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 3);
  }

  @Test
  void rowsOfUnknownOriginAreNeverDoubled() {
    loads.load(loads.file("a.json", "{'id':1}"));
    assertThat(loads.run(loads.folder(), "--changed-files=replace").exited(2).err())
        .contains("--lineage");
    Cli.run("alter", "--table", loads.table(), "--lineage").succeeded();
    loads.load(loads.file("b.json", "{'id':2}"));
    loads.load(loads.file("b.json", "{'id':22}"), "--changed-files=replace");
    loads.file("a.json", "{'id':1}", "{'id':3}");
    assertThat(loads.run(loads.folder(), "--changed-files=replace").exited(3).err())
        .contains("a.json");
    assertThat(loads.ids()).containsExactly("1", "22");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--include=*.json | a.json old/c.json old/deep/d.json",
        "--include=*.json --include=b.* --exclude=old/ | a.json b.ndjson",
        "--include=old/*.json | old/c.json",
        "--include=**/{a,d}.json | a.json old/deep/d.json",
        "--exclude=old/** --exclude=b* | a.json",
        "--include=a* | a.json",
        "--include=*.tmp | a.json.tmp"
      })
  void globsChooseByNameOrByPath(String options, String loaded) {
    for (String name :
        List.of("a.json", "a.json.tmp", "b.ndjson", "old/c.json", "old/deep/d.json")) {
      loads.file(name, "{'id':'" + name + "'}");
    }
    loads.file("_SUCCESS", new byte[0]);
    List<String> wanted = List.of(loaded.split(" "));
    Cli run =
        loads
            .run((Object[]) ArrayUtils.addFirst(options.split(" "), loads.folder().toString()))
            .succeeded();
    assertThat(loads.ids()).isEqualTo(wanted);
    assertThat(run.err())
        .containsOnlyOnce("Left out")
        .contains("Left out " + (5 - wanted.size()) + " files");
  }

  @Test
  void globsReachIntoAnArchiveAndAnArchivesRowsAreSwappedWhole() {
    Path zip = loads.file("all.zip", zipOf("a.json", "notes/b.json", "c.txt"));
    Object[] words = {
      zip, "--include=*.json", "--exclude=notes/", "--lineage", "--changed-files=replace"
    };
    loads.load(words);
    assertThat(loads.ids()).containsExactly("a.json");
    loads.file("all.zip", zipOf("x.json", "y.json"));
    loads.load(words);
    assertThat(loads.ids()).containsExactly("x.json", "y.json");
    assertThat(loads.run(zip, "--exclude=*.zip").exited(2).err()).contains("leave no file");
    assertThat(loads.run(zip, "--exclude=[").exited(2).err()).contains("expected a glob");
  }

  public static byte[] zipOf(String... names) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (String name : names) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(json("{'id':'" + name + "'}").getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
