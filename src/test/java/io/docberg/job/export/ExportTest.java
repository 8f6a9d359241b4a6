package io.docberg.job.export;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.spark.version.SparkVersion;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  private static final String EVERY_TYPE = SharedSpark.newTable();
  private static final String COLUMNS =
      """
      (id long, `a text` string, i int, f float, d double, n decimal(38,10), ok boolean, day date,
       at timestamp, wall timestamp_ntz, bytes binary, v %s, m map<int, string>,
       s struct<x: array<struct<at: timestamp_ntz, d: double>>, y: string, b: binary>)
      USING iceberg TBLPROPERTIES ('format-version' = '3')"""
          .formatted(SparkVersion.hasVariant() ? "variant" : "string");

  @TempDir Path folder;
  private final String table = SharedSpark.newTable();

  @BeforeAll
  static void fillATableOfEveryType() {
    rows("CREATE TABLE " + EVERY_TYPE + COLUMNS);
    rows(
        "INSERT INTO "
            + EVERY_TYPE
            + """
             VALUES
            (9007199254740993, ' a,"b"\\r\\n\\\\ \ud83d\ude00', -1, 0.1, 1e23, 1234567890123456789012345678.0123456789,
             true, DATE'1500-01-01', TIMESTAMP'1969-12-31 23:59:58.999999Z', TIMESTAMP_NTZ'2026-03-08 02:30:00',
             X'00FF', parse_json('{"k":[1.5,"",null]}'), map(1, '', 2, NULL),
             struct(array(struct(TIMESTAMP_NTZ'2026-01-01 00:00:00', double('NaN')), NULL), '', X'01')),
            (2, '', 0, float('-Infinity'), double('NaN'), 0, false, NULL, NULL, NULL,
             X'', parse_json('"7"'), map(), struct(array(), NULL, NULL)),
            (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
            """
                .replace("parse_json", SparkVersion.hasVariant() ? "parse_json" : "string"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet", "orc"})
  void exportThenLoadGivesTheSameRows(String format) {
    assertThat(export(EVERY_TYPE, format).succeeded().line().get("rows_written").asLong())
        .isEqualTo(3);
    rows("CREATE TABLE " + table + COLUMNS);
    Cli.run("load", folder, "--table", table, "--max-rejects", 0).succeeded();

    String query = "SELECT to_json(struct(*)), unix_micros(at) FROM %s ORDER BY id";
    assertThat(rows(query.formatted(table))).isEqualTo(rows(query.formatted(EVERY_TYPE)));
  }

  @Test
  @Tag("variant")
  void writesDocumentsOneALineFromATableAndItsView() throws IOException {
    create("'1' AS id, '{\"a\":\\n7.10}' AS doc");
    export(table, "json").succeeded();
    assertThat(text()).isEqualTo("{\"a\":7.10}\n");

    rows("CREATE VIEW %s_v AS SELECT id, parse_json(doc) AS doc FROM %s".formatted(table, table));
    export(table + "_v", "json", "--overwrite").succeeded();
    assertThat(text()).isEqualTo("{\"a\":7.1}\n");
  }

  @Test
  void escapesFormulasOnlyWhenTold() throws IOException {
    create("'=1+1' AS `@a`, -5 AS n, '' AS e, string(NULL) AS z");
    export(table, "csv").succeeded();
    assertThat(text()).isEqualTo("@a,n,e,z\n=1+1,-5,\"\",\n");

    export(table, "csv", "--escape-formulas", "--overwrite").succeeded();
    assertThat(text()).isEqualTo("'@a,n,e,z\n'=1+1,-5,\"\",\n");
  }

  @Test
  void replacesFilesOnlyWhenToldAndOnlyOnceTheNewOnesAreWritten() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("old")).resolve("keep.txt"), "kept");
    create("'1' AS id, string(NULL) AS doc");
    assertThat(export(table, "csv").exited(2).err()).contains("keep.txt", "--overwrite");
    assertThat(export(table, "json", "--overwrite").exited(3).err()).contains("doc is null");
    assertThat(folder.resolve("old/keep.txt")).hasContent("kept");

    export(table, "csv", "--overwrite").succeeded();
    assertThat(names()).hasSize(2).startsWith("_SUCCESS");
  }

  @Test
  void neverOverwritesTheTableItself() {
    create("1 AS id");
    Path data = SharedSpark.warehouse().resolve(table.replace('.', '/')).resolve("data");
    for (Path target : List.of(data, data.getParent())) {
      Cli.run("export", "--table", table, "--to", target, "--file-format", "csv", "--overwrite")
          .exited(2);
    }
    assertThat(column("SELECT id FROM " + table)).containsExactly("1");
  }

  @Test
  void aRetriedTaskLeavesOneCopyOfItsRows() throws IOException {
    rows(
        "CREATE VIEW %s AS SELECT reflect('%s', 'failOnce', id) AS n FROM range(0, 3, 1, 1)"
            .formatted(table, Flaky.class.getName()));
    export(table, "json").succeeded();
    assertThat(Flaky.FAILED).isTrue();
    assertThat(text()).isEqualTo("{\"n\":\"0\"}\n{\"n\":\"1\"}\n{\"n\":\"2\"}\n");
  }

  /** Fails a task's first attempt after it has written some rows. */
  public static final class Flaky {
    static final AtomicBoolean FAILED = new AtomicBoolean();

    public static long failOnce(long id) {
      if (id == 2 && !FAILED.getAndSet(true)) {
        throw new IllegalStateException("the first attempt fails");
      }
      return id;
    }
  }

  @Test
  void anEmptyTableGivesAHeader() throws IOException {
    create("1 AS id, 'x' AS name WHERE false");
    export(table, "csv").succeeded();
    assertThat(text()).isEqualTo("id,name\n");
  }

  private void create(String select) {
    rows("CREATE TABLE " + table + " USING iceberg AS SELECT " + select);
  }

  private Cli export(String source, String format, Object... options) {
    return Cli.runJson(
        Stream.concat(
                Stream.of("export", "--table", source, "--to", folder, "--file-format", format),
                Stream.of(options))
            .toArray());
  }

  private List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private String text() throws IOException {
    assertThat(names()).hasSize(2);
    return Files.readString(folder.resolve(names().get(1)));
  }

  @Test
  void overwritesNoFileOfATableThatAViewReads(@TempDir Path home) throws IOException {
    String table = SharedSpark.newTable();
    String view = SharedSpark.newTable();
    Path lake = home.resolve("lake");
    SharedSpark.session().range(3).write().parquet(lake.toString());
    SharedSpark.rows("CREATE TABLE " + table + " (id bigint) USING iceberg");
    Cli.run("register", lake, "--table", table).succeeded();
    SharedSpark.rows(
        "CREATE VIEW " + view + " AS SELECT 1 AS one WHERE EXISTS (SELECT * FROM " + table + ")");
    SharedSpark.rows("INSERT INTO " + table + " VALUES (3)");
    String own =
        SharedSpark.warehouse().resolve(table.replace('.', '/')).resolve("data").toString();

    for (Object target : List.of(lake, Files.createSymbolicLink(home.resolve("link"), lake), own)) {
      Cli.run("export", "--table", view, "--to", target, "--file-format=csv", "--overwrite")
          .exited(2);
    }
    assertThat(SharedSpark.column("SELECT sum(id) FROM " + table)).containsExactly("6");
  }
}
