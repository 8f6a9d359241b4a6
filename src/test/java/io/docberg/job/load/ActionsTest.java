package io.docberg.job.load;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.layout.document.DocumentTable;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ActionsTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @ParameterizedTest
  @MethodSource("io.docberg.testing.SharedSpark#docTypes")
  void appendsMergesAndOverwrites(DocType type) {
    loads.load(
        loads.file("a.json", "{'id':1,'v':1}", "{'id':2,'v':1}", "{'id':3,'v':1}"),
        "--doc-type",
        type);
    loads.file("b/part-10.json", "{'id':2,'v':3}", "{'id':4,'v':1}", "{'id':4,'v':2}");
    loads.file("b/part-9.json", "{'id':2,'v':2}", "{'v':9}");

    assertThat(counts(loads.load(loads.folder().resolve("b"), "--action", "merge")))
        .containsExactly(2, 0, 5, 2, 1, 2);
    loads.load(
        loads.file("c.json", "{'id':1,'v':5}", "{'id':3,'v':0}"),
        "--action",
        "merge",
        "--order-by",
        "v");

    assertThat(loads.docs())
        .containsExactly("{'id':1,'v':5}", "{'id':2,'v':3}", "{'id':3,'v':1}", "{'id':4,'v':2}");
    Table table = loads.iceberg().orElseThrow();
    assertThat(table.currentSnapshot().summary()).containsEntry("total-equality-deletes", "0");
    assertThat(DocumentTable.of(table.schema()).map(DocType::of)).contains(type);

    loads.load(loads.file("d.json", "{'id':9}"), "--action", "overwrite");
    assertThat(column("SELECT doc:id::int FROM " + loads.view())).containsExactly("9");
  }

  @Test
  void ranksNumbersAsNumbersInstantsAsTimeAndMissingLowest() {
    Path file =
        loads.file(
            "a.json",
            "{'id':'number','at':10}",
            "{'id':'number','at':9.5}",
            "{'id':'time','at':'2026-01-01T00:00:00.5Z'}",
            "{'id':'time','at':'2026-01-01T00:00:00Z'}",
            "{'id':'time','at':'2026-01-01T01:00:00+02:00'}",
            "{'id':'text','at':'😀'}",
            "{'id':'text','at':'\uffee'}",
            "{'id':'missing','at':-1}",
            "{'id':'missing'}",
            "{'id':'tie','at':1,'n':1}",
            "{'id':'tie','at':1.0,'n':2}");

    assertThat(counts(loads.load(file, "--action", "merge", "--order-by", "at")))
        .containsExactly(1, 0, 11, 5, 0, 6);

    assertThat(loads.docs())
        .containsExactly(
            "{'id':'missing','at':-1}",
            "{'id':'number','at':10}",
            "{'id':'text','at':'😀'}",
            "{'id':'tie','at':1.0,'n':2}",
            "{'id':'time','at':'2026-01-01T00:00:00.5Z'}");
  }

  @Test
  void ranksAnInstantWithASpaceByItsTime() {
    String later = "{'id':1,'at':'2026-01-01 00:00:00 UTC'}";
    Path file = loads.file("a.json", later, "{'id':1,'at':'2026-01-01 01:00:00+02'}");

    loads.load(file, "--action", "merge", "--order-by", "at");

    assertThat(loads.docs()).containsExactly(later);
  }

  @Test
  void mergesEqualIdTextsIntoOneRow() {
    Path file = loads.file("a.json", "{'id':1}", "{'id':'1'}", "{'id':{'k':1}}");

    loads.load(file);
    assertThat(loads.ids()).hasSize(3);
    assertThat(counts(loads.load(file, "--action", "merge"))).containsExactly(1, 0, 3, 2, 1, 0);
    assertThat(loads.docs()).containsExactly("{'id':'1'}", "{'id':{'k':1}}");
  }

  @Test
  void mergesLikeAMapWhateverElseDeletesOrCompacts() {
    Random random = new Random(3);
    Map<String, Integer> expected = new TreeMap<>();
    rows(
        "CREATE TABLE "
            + loads.table()
            + " (doc STRING, id STRING) USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')");
    for (int round = 0; round < 4; round++) {
      // The first round is large enough for the later ones to filter the stored keys.
      String[] lines = new String[round == 0 ? 90_000 : 3000];
      for (int line = 0; line < lines.length; line++) {
        String id = "k" + random.nextInt(80_000);
        int rank = random.nextInt(1000);
        expected.merge(id, rank, Math::max);
        lines[line] = "{'id':'%s','v':%d}".formatted(id, rank);
      }
      loads.load(
          loads.file(round + ".json", lines),
          "--action",
          "merge",
          "--order-by",
          "v",
          "--split-size",
          "500KB");
      if (round == 1) {
        rows("DELETE FROM " + loads.table() + " WHERE id LIKE '%7'");
        expected.keySet().removeIf(id -> id.endsWith("7"));
      }
    }
    rows(
        "CALL system.rewrite_data_files(table => '"
            + loads.table()
            + "', options => map('rewrite-all', 'true'))");

    assertThat(loads.docs())
        .isEqualTo(
            expected.entrySet().stream()
                .map(row -> "{'id':'%s','v':%d}".formatted(row.getKey(), row.getValue()))
                .toList());
  }

  @Test
  void overwritesWithNothingOnlyWhenAllowed() {
    loads.load(loads.file("a.json", "{'id':1}"));
    Path empty = loads.file("empty.json");

    assertThat(loads.run(empty, "--action", "overwrite").exited(3).err()).contains("--allow-empty");
    loads.run(loads.file("bad.json", "{'id':2}", "oops"), "--action", "overwrite").exited(3);
    assertThat(loads.ids()).containsExactly("1");
    loads.load(empty, "--action", "overwrite", "--allow-empty");
    assertThat(loads.ids()).isEmpty();
  }

  @Test
  void remembersIdFieldsAndWrappersUntilAnOverwrite() {
    loads.load(
        loads.file("a.json", "{'r':'eu','k':{'n':7}}"),
        "--id-columns",
        "r, k.n",
        "--wrappers",
        "none");
    Path next = loads.file("b.json", "{'r':'eu','k':{'n':7},'at':{'$date':0}}");

    loads.load(next, "--action", "merge", "--id-columns", "id");
    assertThat(rows("SELECT * FROM " + loads.table()))
        .containsExactly(
            List.of("[\"eu\",7]", Loads.json("{'r':'eu','k':{'n':7},'at':{'$date':0}}")));
    assertThat(loads.run(next, "--id-fields", "r").exited(2).err())
        .contains("--id-fields r,k.n", "overwrite");
    loads.run(next, "--wrappers", "mongo").exited(2);

    loads.load(next, "--action", "overwrite", "--id-fields", "r");
    loads.load(loads.file("c.json", "{'r':'us'}"));
    assertThat(loads.ids()).containsExactly("eu", "us");
  }

  @Test
  @Tag("variant")
  void rejectsWhatANativeVariantWouldChange() {
    Path file =
        loads.file(
            "a.json",
            "{'id':1,'v':1.5e2}",
            "{'id':2,'v':" + "7".repeat(39) + "}",
            "{'id':3,'v':'\\ud83d'}");

    assertThat(counts(loads.load(file, "--doc-type", "variant", "--max-rejects", 2)))
        .containsExactly(1, 0, 3, 1, 2, 0);
    assertThat(column("SELECT variant_get(doc, '$.v', 'int') FROM " + loads.table()))
        .containsExactly("150");
  }

  @Test
  void countsInADryRunAndWritesNothing() {
    Path file = loads.file("a.json", "{'id':1}", "oops", "{'id':1}");
    Loads elsewhere = new Loads(loads.folder(), SharedSpark.newNamespace() + ".a_raw");

    Cli run = elsewhere.run(file, "--action", "merge", "--dry-run").succeeded();
    Cli refused = elsewhere.run(file, "--dry-run", "--max-rejects", 0).exited(3);

    assertThat(counts(run.line())).containsExactly(1, 0, 3, 1, 1, 1);
    assertThat(run.line().get("snapshot_id").isNull()).isTrue();
    assertThat(run.err()).contains("record 2, byte 9");
    assertThat(counts(refused.line())).containsExactly(1, 0, 3, 2, 1, 0);
    String namespace = elsewhere.table().replace(".a_raw", "");
    assertThat(column("SHOW NAMESPACES")).contains("test").doesNotContain(namespace);
    assertThat(SharedSpark.warehouse().resolve(namespace)).doesNotExist();
  }
}
