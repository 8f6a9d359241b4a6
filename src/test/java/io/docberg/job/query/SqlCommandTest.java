package io.docberg.job.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
  @TempDir Path folder;

  @Test
  void alignsColumnsAndShowsControlCharacters() {
    Cli run =
        Cli.run("sql", "SELECT * FROM VALUES ('日本', 7, 'a\\nb'), (NULL, 1200, '') t(s, n, c)");

    assertThat(run.succeeded().out().lines())
        .containsExactly(
            "s        n  c", "----  ----  ----", "日本     7  a\\nb", "NULL  1200  ", "(2 rows)");
  }

  @Test
  @Tag("variant")
  void printsVariantsAsJsonWithTheirDigits() {
    String document = "{\"a\":[7.10,18446744073709551617,null],\"b\":\"x\"}";
    String query = "SELECT parse_json('" + document + "') AS doc";

    assertThat(Cli.runJson("sql", query).out()).isEqualTo("{\"doc\":" + document + "}\n");
    assertThat(Cli.run("sql", query).out()).contains("\n" + document + "\n");
  }

  @Test
  void printsEveryTypeAndKeepsColumnsOfOneName() {
    Cli run =
        Cli.runJson(
            "sql",
            "SELECT 1 a, 0.00000010 a, TIMESTAMP '2026-02-28 23:55:10' t, DATE '1500-01-02' d,"
                + " map(1, array(struct(true x))) m, X'00ff' b, double('NaN') n, NULL z");

    assertThat(run.succeeded().out())
        .isEqualTo(
            "{\"a\":1,\"a_2\":0.00000010,\"t\":\"2026-02-28T23:55:10Z\",\"d\":\"1500-01-02\","
                + "\"m\":{\"1\":[{\"x\":true}]},\"b\":\"AP8=\",\"n\":\"NaN\",\"z\":null}\n");
  }

  @Test
  void streamsPastTheRowsThatSetTheWidths() {
    assertThat(Cli.run("sql", "SELECT * FROM range(2500)").out()).endsWith("2499\n(2500 rows)\n");
  }

  @Test
  void runsAFileOnTheDefaultCatalog() throws IOException {
    String table = SharedSpark.newTable();
    Path file = folder.resolve("script.sql");
    Files.writeString(
        file,
        "\uFEFF-- it's a script;\r\nCREATE TABLE %s AS SELECT ';' s;\r\nSELECT s FROM iceberg.%s;"
            .formatted(table, table));

    assertThat(Cli.runJson("sql", "--file", file).succeeded().out()).isEqualTo("{\"s\":\";\"}\n");

    Files.writeString(file, "SELECT 1", StandardCharsets.UTF_16);
    assertThat(Cli.run("sql", "--file", file).exited(2).err()).contains("not UTF-8");
  }

  @Test
  void printsWhatCameBeforeAFailure() {
    Cli run = Cli.runJson("sql", "-- first\nSELECT 1 a; SELECT * FROM test.absent; SELECT 2 a");

    assertThat(run.exited(2).out()).isEqualTo("{\"a\":1}\n");
    assertThat(run.err()).startsWith("Cannot run statement 2: ").contains("absent");
  }

  @Test
  void tellsBadDataFromBadStatements() {
    // Before Spark 4, a cast that fails gives null unless this is set.
    RuntimeConfig settings = SharedSpark.session().conf();
    settings.set("spark.sql.ansi.enabled", true);
    try {
      assertThat(Cli.run("sql", "SELECT int('x' || id) FROM range(1)").exited(3).err())
          .contains("'x0'");
    } finally {
      settings.unset("spark.sql.ansi.enabled");
    }
    assertThat(Cli.run("sql", "SELEC 1").exited(2).err()).contains("SELEC");
    Cli.run("sql", " ; ").exited(2);
    Cli.run("sql").exited(2);
  }

  @Test
  void blamesTheStatementOrTheDataForWhatFailsOnlyAsItRuns() {
    String table = SharedSpark.newTable();
    Cli.run("sql", "CREATE TABLE " + table + " AS SELECT 1 a").succeeded();

    Cli.run("sql", "SELECT * FROM " + table + " VERSION AS OF 5").exited(2);
    Cli.run("sql", "CALL iceberg.system.expire_snapshots('test.absent')").exited(2);
    Cli.run("sql", "DROP NAMESPACE test").exited(2);
    Cli.run("sql", "SET spark.sql.shuffle.partitions=x").exited(2);
    assertThat(Cli.run("sql", "--file", folder).exited(2).err()).endsWith(": Is a directory.\n");
  }

  @Test
  void repeatsNoSecretSetting() {
    SparkSession own = SharedSpark.session().newSession();

    assertThat(
            Cli.runIn(own, "sql", "SET fs.azure.account.key.a=planted; SET; SET b=c")
                .succeeded()
                .out())
        .contains("fs.azure.account.key.a", "b    c")
        .doesNotContain("planted");
    assertThat(Cli.runIn(own, "sql", "SETT fs.s3a.secret.key=planted").exited(2).err())
        .contains("syntax error")
        .doesNotContain("planted");
  }

  @Test
  void splitsOnlyAtSemicolonsThatEndAStatement() {
    String block = "BEGIN IF a THEN SELECT CASE WHEN b THEN 1 END; END IF; END";

    assertThat(Statements.split("a 'x;\\';''' `;`; /* ; /* ; */ ; */ b r'\\'; " + block + "; c ';"))
        .containsExactly("a 'x;\\';''' `;`", "b r'\\'", block, "c ';");
  }
}
