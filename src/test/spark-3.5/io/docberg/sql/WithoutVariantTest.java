package io.docberg.sql;

import static io.docberg.testing.SharedSpark.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WithoutVariantTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT doc:a.b::int FROM t",
        "SELECT try_parse_json('1')",
        "CREATE TABLE test.never (v variant)"
      })
  void whatNeedsVariantIsWrongUsage(String sql) {
    assertThat(Cli.run("sql", sql).exited(2).err()).contains("--columns", "get_json_object");
  }

  @Test
  void otherSyntaxErrorsAreSparks() {
    assertThat(Cli.run("sql", "SELECT 1::int").exited(2).err()).contains("PARSE_SYNTAX_ERROR");
  }

  @Test
  void aUsersFunctionMayHaveSuchAName() {
    SparkSession spark = SharedSpark.session().newSession();
    spark.udf().register("parse_json", (UDF1<String, String>) String::strip, DataTypes.StringType);

    assertThat(spark.sql("SELECT parse_json(' a ')").head().getString(0)).isEqualTo("a");
  }

  @Test
  void aLoadMakesNoViewAndRefusesANativeVariant() throws IOException {
    Path file = Files.writeString(folder.resolve("a.json"), "{\"id\":\"a\"}");
    String namespace = SharedSpark.newNamespace();
    String table = namespace + ".t_raw";

    assertThat(Cli.run("load", file, "--table", table, "--doc-type=variant").exited(2).err())
        .contains("--columns", "get_json_object");
    assertThat(Cli.run("load", file, "--table", table).succeeded().out()).doesNotContain("View:");
    assertThat(column("SHOW VIEWS IN " + namespace)).isEmpty();
  }

  @Test
  void readsAViewInANamespaceThatIsNamedLikeAFileFormat() {
    column("CREATE NAMESPACE IF NOT EXISTS orc");
    column("CREATE VIEW orc.plain AS SELECT 'a' AS id");

    assertThat(column("WITH named AS (FROM orc.plain SELECT id) SELECT id FROM named"))
        .containsExactly("a");
  }
}
