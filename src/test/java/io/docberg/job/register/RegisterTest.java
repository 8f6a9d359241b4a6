package io.docberg.job.register;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegisterTest {
  @TempDir Path folder;
  private final String table = SharedSpark.newTable();

  @Test
  void adoptsFilesInPlaceAndNeverTwice() {
    create("id long NOT NULL, `a b` struct<y: array<string>, x: int>, absent string", "");
    save("SELECT named_struct('x', 7, 'y', array('a')) AS `a b`, 1 AS id")
        .parquet(folder.toString());
    save("SELECT 2L AS id").parquet(folder.toString());
    assertThat(counts(register(folder))).containsExactly(2L, 0L, 2L);
    assertThat(column("SELECT file_path FROM iceberg." + table + ".files"))
        .hasSize(2)
        .allMatch(path -> path.contains(folder.toString()));

    rows(
        "CALL iceberg.system.rewrite_data_files(table => '%s', options => map('rewrite-all', 'true'))"
            .formatted(table));
    assertThat(counts(register(folder))).containsExactly(0L, 2L, 0L);
    assertThat(column("SELECT to_json(struct(*)) FROM " + table + " ORDER BY id"))
        .containsExactly("{\"id\":1,\"a b\":{\"y\":[\"a\"],\"x\":7}}", "{\"id\":2}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'x' AS id                           | column id is string in the file and bigint in the table
          1L AS id, named_struct('z', 1) AS s | the table has no column s.z
          1L AS ID                            | another letter case
          bigint(NULL) AS id                  | column id is required
          named_struct('x', 1) AS s           | lacks the required column id
          """)
  void refusesAFileThatTheTableWouldMisread(String select, String reason) {
    create("id long NOT NULL, s struct<x: int>", "");
    save("SELECT " + select).parquet(folder.toString());
    assertThat(register(folder).exited(3).err()).contains(reason, "Use load");
    assertThat(column("SELECT id FROM " + table)).isEmpty();
  }

  @Test
  void goesByFieldIdsWhereAFileHasThem() {
    rows("CREATE TABLE " + table + "_other USING iceberg AS SELECT 1 AS b, 2 AS a");
    Path data = SharedSpark.warehouse().resolve(table.replace('.', '/') + "_other/data");
    create("a int, b int", "");
    assertThat(register(data).exited(3).err()).contains("field ids");
    assertThat(counts(Cli.runJson("register", data, "--table", table + "_other")))
        .containsExactly(0L, 1L, 0L);
  }

  @Test
  void findsPartitionsInFoldersAndFooters() {
    create("id long, day date, region string", "PARTITIONED BY (region, months(day))");
    String days = "SELECT id, date_add(DATE'2026-03-30', int(id)) AS day, 'e/u' AS region FROM ";
    save(days + "range(2)").partitionBy("region").parquet(folder.resolve("march").toString());
    save(days + "range(3)").parquet(folder.resolve("both").toString());

    assertThat(register(folder.resolve("both")).exited(3).err()).contains("one partition");
    register(folder.resolve("march")).succeeded();
    assertThat(column("SELECT id FROM " + table + " WHERE region = 'e/u' AND day = '2026-03-31'"))
        .containsExactly("1");
  }

  @Test
  void aMergeFindsKeysThatAreInFoldersOrInMilliseconds() throws IOException {
    create("at timestamp, v long, region string", "PARTITIONED BY (region)");
    SparkSession millis = SharedSpark.session().newSession();
    millis.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS");
    millis
        .sql("SELECT TIMESTAMP'2026-01-01T00:00:00Z' AS at, 1L AS v, 'eu' AS region")
        .write()
        .partitionBy("region")
        .parquet(folder.resolve("old").toString());
    register(folder.resolve("old")).succeeded();
    Path update =
        Files.writeString(folder.resolve("new.csv"), "at,v,region\n2026-01-01T00:00:00Z,2,eu\n");

    Cli.runJson("load", update, "--table", table, "--action=merge", "--id-columns=region,at")
        .succeeded();

    assertThat(column("SELECT v FROM " + table)).containsExactly("2");
  }

  private void create(String columns, String clauses) {
    rows("CREATE TABLE %s (%s) USING iceberg %s".formatted(table, columns, clauses));
  }

  private static DataFrameWriter<Row> save(String query) {
    return SharedSpark.session().sql(query).coalesce(1).write().mode("append");
  }

  private Cli register(Path path) {
    return Cli.runJson("register", path, "--table", table);
  }

  private static List<Long> counts(Cli run) {
    JsonNode receipt = run.succeeded().line();
    return List.of("files_loaded", "files_skipped", "rows_written").stream()
        .map(field -> receipt.get(field).asLong())
        .toList();
  }
}
