package io.docberg.sql;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that write the rows of a table with columns beside the document, or change those. */
class ColumnsInSqlTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void everyWriteFillsThePathsInItsOwnCommit(String mode) {
    load("--partition-by=n");
    sql(
        "ALTER TABLE $t SET TBLPROPERTIES ('write.update.mode' = '$m', 'write.merge.mode' = '$m', 'write.delete.mode' = '$m')"
            .replace("$m", mode));

    sql("UPDATE $t SET doc = replace(doc, '2', '7') WHERE id = '2'");
    assertThat(state()).containsExactly("1 1 1 x a", "2 7 7 y a", "3 2 2 a");
    sql(
        "INSERT INTO $t VALUES ('4', '{ \"n\": 4, \"s\": \"p\" }', 9, NULL, 'b'), ('5', 'no JSON', 9, 'q', NULL), ('6', '{\"s\":\"r\"}', NULL, NULL, NULL)");
    sql("DELETE FROM $t WHERE id = '1'");
    assertThat(state()).containsExactly("2 7 7 y a", "3 2 2 a", "4 4 4 p b", "5", "6 r");
    sql(
        """
        MERGE INTO $t t USING (SELECT * FROM VALUES ('2', '{"n":8}'), ('4', NULL), ('7', '{"n":7}') AS s(id, doc)) s
        ON t.id = s.id
        WHEN MATCHED AND s.doc IS NULL THEN DELETE
        WHEN MATCHED THEN UPDATE SET t.doc = s.doc, t.n = 0
        WHEN NOT MATCHED THEN INSERT (id, doc, n, s, dt) VALUES (s.id, s.doc, 0, NULL, 'c')
        WHEN NOT MATCHED BY SOURCE AND t.id > '4' THEN DELETE""");
    assertThat(state()).containsExactly("2 8 8 a", "3 2 2 a", "7 7 7 c");
    sql("INSERT OVERWRITE $t SELECT id, replace(doc, 'n', 's'), n, s, dt FROM $t WHERE id = '7'");
    assertThat(state()).containsExactly("7 7 c");
    assertThat(loads.iceberg().orElseThrow().snapshots()).hasSize(6);
  }

  @Test
  @Tag("variant")
  void aVariantFillsThemToo() {
    load("--doc-type=variant", "--partition-by=n");
    sql("UPDATE $t SET doc = parse_json('{\"n\":5,\"s\":1.50}') WHERE id = '3'");
    assertThat(state()).containsExactly("1 1 1 x a", "2 2 2 y a", "3 5 5 1.50 a");
  }

  @Test
  @Tag("colon")
  void anInsertNeedNotNameThem() {
    load("--partition-by=n");
    sql("INSERT INTO $t (id, doc) VALUES ('4', '{\"n\":4}')");
    assertThat(state()).endsWith("4 4 4");
  }

  @Test
  void aPathsColumnCannotBeSetAloneAndOthersCan() {
    load("--partition-by=n");
    sql("ALTER TABLE $t ADD COLUMN mine struct<n: int>");
    for (String statement :
        List.of(
            "UPDATE $t SET N = 5",
            "UPDATE $t AS x SET dt = 'b', x.n = 5",
            "MERGE INTO $t t USING (SELECT '1' AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET t.n = 5")) {
      assertThatThrownBy(() -> sql(statement))
          .hasMessageContainingAll("Cannot set the column n", "Set doc");
    }
    sql("UPDATE $t SET mine.n = 5, dt = 'b' WHERE id = '1'");
    assertThat(state()).startsWith("1 1 1 x b");
    assertThat(column("SELECT mine.n FROM " + loads.table() + " WHERE id = '1'"))
        .containsExactly("5");
  }

  @Test
  @Tag("variant")
  void everyViewFollowsARenameOrADropAtOnce() {
    load();
    String second = loads.view() + "_too";
    load("--view=" + second);

    sql("EXPLAIN ALTER TABLE $t DROP COLUMN n");
    sql("ALTER TABLE $t RENAME COLUMN n TO m");
    sql("ALTER TABLE $t DROP COLUMN s");

    for (String view : List.of(loads.view(), second)) {
      assertThat(SharedSpark.query("SELECT * FROM " + view).columns())
          .containsExactly("id", "doc", "m", "dt");
      assertThat(column("SELECT sum(m) FROM " + view)).containsExactly("5");
    }
    assertThatThrownBy(() -> sql("ALTER TABLE $t RENAME COLUMN m TO dt"))
        .hasMessageContaining("dt");
    Path more = loads.file("dt=b/b.json", "{'id':4,'n':4}");
    assertThat(loads.run(more, "--columns=n::int, folder(dt)::string").exited(2).err())
        .contains("n::int AS m", "Leave the option out");
    loads.load(more);
    assertThat(column("SELECT sum(m) FROM " + loads.view())).containsExactly("9");
  }

  @ParameterizedTest
  @ValueSource(strings = {"alter", "maintain"})
  @Tag("variant")
  void afterAnotherEnginesRenameACommandMendsTheView(String command) {
    load();
    loads.iceberg().orElseThrow().updateSchema().renameColumn("n", "m").commit();
    Cli.run(command, "--table", loads.table()).succeeded();
    assertThat(column("SELECT sum(m) FROM " + loads.view())).containsExactly("5");
  }

  private void load(String... options) {
    Path file = loads.folder().resolve("dt=a/a.json");
    if (!Files.exists(file)) {
      loads.file(
          "dt=a/a.json", "{'id':1,'n':1,'s':'x'}", "{'id':2,'n':2,'s':'y'}", "{'id':3,'n':2}");
    }
    loads.load(
        Stream.concat(
                Stream.of(file, "--columns=n::int, s::string, folder(dt)::string"),
                Stream.of(options))
            .toArray());
  }

  private void sql(String statement) {
    rows(statement.replace("$t", loads.table()));
  }

  /** Each row's id, number, partition, text and folder, less the nulls. */
  private List<String> state() {
    return column(
        "SELECT concat_ws(' ', id, n, _partition.n, s, dt) FROM " + loads.table() + " ORDER BY id");
  }
}
