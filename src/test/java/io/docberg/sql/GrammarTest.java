package io.docberg.sql;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrammarTest {
  private final SparkSession spark = SharedSpark.session();

  @Test
  void readsAnyCaseCommentsEscapesAndASemicolon() {
    String plan =
        column(
                """
                /* nightly */ explain Proc ICEBERG.`system`.Import ( -- it's a comment)
                  Source => array('it''s', 'b\\'c', "d;"), id_columns => '', view => NULL,
                  dry_run => true, max_rejects=>5,
                  s3_access_key => 'canary1', s3_secret_key => 'canary2',
                  TARGET_TABLE => 'a.b' /* last */ ) ; -- done
                """)
            .get(0);

    assertThat(plan)
        .contains("source: it's, b'c, d;", "dry_run: true", "max_rejects: 5", "table: a.b")
        .doesNotContain("canary");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PROC iceberg.system.import(s3_secret_key => 'canary' source => 'x') | expected ',' or ')' at line 1, column 54
          PROC iceberg.system.import(s3_secret_key => 'canary                 | left open
          PROC iceberg.system.import('canary')                                | expected an argument
          PROC iceberg.system.import(s3_secret_key = 'canary')                | expected '=>'
          PROC iceberg.system.import(s3_secret => 'canary')                   | Did you mean s3_secret_key?
          PROC iceberg.system.import(target_tabel => 'a.b')                   | Did you mean target_table?
          PROC iceberg.system.import(table => 'a.b', target_table => 'a.c')   | target_table is given twice
          PROC iceberg.system.import(table => 'a.b') canary                   | expected the end
          PROC iceberg.system.import(table => 'a.b')                          | source is required
          PROC iceberg.system.import(source => '-', table => 'a.b')           | no standard input
          PROC iceberg.system.import(source => 'x', table => 'a.b', action => 'upsert') | for action: expected one of
          PROC iceberg.system.import(source => 'x', table => 'a.b', s3_endpoint => 'http://127.0.0.1:1') | needs s3_access_key
          PROC iceberg.system.import(source => 'x', table => 'a.b', s3_secret_key => 'canary') | Give both
          PROC iceberg.system.imprt(s3_secret_key => 'canary')                | iceberg.system.import
          PRC iceberg.system.import(s3_secret_key => 'canary')                | syntax error in line 1
          CALL iceberg.system.import(s3_secret_key => 'canary',)              | syntax error in line 1
          COPY INTO a.b FROM '@absent/x'                                      | spark.docberg.stage.absent
          COPY a.b FROM 'x'                                                   | expected 'INTO'
          """)
  void explainsAWrongStatementWithoutQuotingAKey(String statement, String explanation) {
    Throwable thrown = catchThrowable(() -> spark.sql(statement));

    assertThat(thrown).hasMessageContaining(explanation);
    assertThat(ExceptionUtils.getStackTrace(thrown)).doesNotContain("canary");
  }

  @Test
  @Tag("colon")
  void castsToVarcharAndLeavesTextAlone() {
    assertThat(
            rows(
                """
                SELECT doc:profile:email::varchar, 12::VARCHAR(5), '::varchar', `a::varchar`
                FROM (SELECT parse_json('{"profile":{"email":"a@b"}}') doc, 1 `a::varchar`)
                """))
        .containsExactly(List.of("a@b", "12", "::varchar", "1"));
    assertThat(spark.range(1).selectExpr("id::varchar").head().getString(0)).isEqualTo("0");
  }

  @Test
  @Tag("colon")
  void readsAViewInANamespaceThatIsNamedLikeAFileFormat(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("in.json"), "{\"id\":\"a\"}");
    Cli.run("load", file, "--table", "json.grammar_raw").succeeded();

    assertThat(
            rows(
                """
        WITH named AS (SELECT json.grammar.id FROM json.grammar)
        SELECT named.id, (SELECT max(doc:id::varchar) FROM json.grammar), file.id
        FROM named, json.`%s` file
        """
                    .formatted(file)))
        .containsExactly(List.of("a", "a", "a"));
    assertThat(Cli.run("sql", "SELECT * FROM json.absent").exited(2).err())
        .contains("If a table is meant");
  }

  @Test
  @Tag("colon")
  void passesParametersAndIcebergsStatementsOn() {
    String table = SharedSpark.newTable();
    spark.sql("CREATE TABLE " + table + " (proc INT, copy STRING)");
    spark.sql("ALTER TABLE " + table + " ADD PARTITION FIELD proc");
    spark.sql("INSERT INTO " + table + " VALUES (:a, :b::varchar)", Map.of("a", 1, "b", 2));
    spark.sql(
        "CALL system.rewrite_data_files(table => '%s', strategy => 'sort', sort_order => 'copy DESC')"
            .formatted(table));

    assertThat(
            spark
                .sql("SELECT copy FROM " + table + " WHERE proc = ?", new Object[] {1})
                .head()
                .getString(0))
        .isEqualTo("2");
  }
}
