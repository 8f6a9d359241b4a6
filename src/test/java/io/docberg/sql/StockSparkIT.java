package io.docberg.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Prerequisites;
import io.docberg.testing.SparkHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark's own {@code spark-sql}, which has Hive support on, set up as the manual says. */
class StockSparkIT {
  @TempDir Path folder;

  @Test
  void importsAndTakesTheViewRatherThanAFileOfItsName() throws IOException {
    Files.writeString(folder.resolve("source.json"), "{\"id\":\"view\"}");
    Files.writeString(folder.resolve("users"), "{\"id\":\"file\"}");
    String script =
        """
        PROC iceberg.system.import(source => 'source.json', target_table => 'json.users_raw');
        SELECT 'plain ' || id FROM json.users;
        WITH u AS (WITH v AS (FROM json.users) FROM v) SELECT 'with ' || id FROM u;
        SELECT 'subquery ' || (WITH u AS (FROM json.users) SELECT max(id) FROM u);
        CREATE VIEW json.again AS SELECT id FROM json.users;
        SELECT 'nested ' || id FROM json.again;
        SELECT 'path ' || id FROM json.`./users`;
        WITH u AS (FROM json.users_raw) SELECT 'text ' || doc:id::string FROM u;
        EXPLAIN SELECT id FROM json.users;
        """;

    String out =
        SparkHome.command("spark-sql", "--properties-file", settings(), "-e", script)
            .in(folder)
            .run()
            .succeeded()
            .out();

    assertThat(out.lines())
        .contains(
            "plain view", "with view", "subquery view", "nested view", "path file", "text view");
    assertThat(out).contains("BatchScan iceberg.json.users_raw");
  }

  private Path settings() throws IOException {
    String catalog = Files.readString(Path.of("conf/embedded.properties"));
    String manual = Files.readString(Path.of("docs/sql.md")).split("```properties\n")[1];
    return Files.writeString(
        folder.resolve("spark-defaults.conf"),
        String.join(
            "\n",
            catalog.replace("/PATH", folder.toString()),
            manual
                .substring(0, manual.indexOf("```"))
                .replace("/opt/docberg/docberg.jar", Prerequisites.jar().toString()),
            "spark.ui.enabled false",
            "spark.hadoop.hive.exec.scratchdir " + folder.resolve("hive")));
  }
}
