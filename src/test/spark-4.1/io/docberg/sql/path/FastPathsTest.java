package io.docberg.sql.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.jdk.javaapi.CollectionConverters;

/** Whole queries on a loaded table, to which another writer has added text that is no JSON. */
class FastPathsTest {
  private static final String NAMESPACE = SharedSpark.newNamespace();

  private static SparkSession fast;
  private static SparkSession slow;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("docs.json"),
            """
            {"id":1,"kind":"a","n":5,"to":{"id":2},"tags":["x","y"]}
            {"id":2,"kind":"a","n":7,"to":{"id":3},"tags":[]}
            {"id":3,"kind":"b","n":"none"}
            """);
    SharedSpark.rows(
        "PROC iceberg.system.import(source => '%s', target_table => '%s.docs_raw')"
            .formatted(source, NAMESPACE));
    fast = session();
    slow = session();
    slow.sql("SET spark.docberg.fast-paths = false");
    fast.sql("INSERT INTO docs_raw VALUES ('4', '{\"kind\":\"a\",\"n\":1,'), ('5', NULL)");
  }

  private static SparkSession session() {
    SparkSession session = SharedSpark.session().newSession();
    session.sql("USE " + NAMESPACE);
    session.conf().set("spark.sql.codegen.fallback", "false");
    session.conf().set("spark.sql.adaptive.enabled", "false");
    return session;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT doc:kind::string, doc:to, doc:tags[1]::string FROM docs",
        "SELECT doc:kind::string, sum(doc:n::int), count(doc:to.id) FROM docs WHERE doc:id::int < 3 GROUP BY 1",
        "SELECT doc:kind::string FROM docs_raw GROUP BY doc:kind::string HAVING max(doc:id::int) > 2 ORDER BY 1",
        "SELECT count(DISTINCT doc:kind::string), count(DISTINCT doc:n::string) FROM docs",
        "SELECT a.doc:n::int, b.doc:kind::string FROM docs a JOIN docs b ON a.doc:to.id::int = b.doc:id::int",
        "SELECT a.id, b.doc:n::string FROM docs a LEFT JOIN docs b ON a.doc:to.id::string = b.id WHERE b.doc IS NULL OR b.id = 2",
        "SELECT doc:kind::string, tag FROM docs LATERAL VIEW explode(doc:tags::array<string>) AS tag",
        "SELECT doc:n::string, rank() OVER (PARTITION BY doc:kind::string ORDER BY id) FROM docs",
        "SELECT doc:n::int FROM (FROM docs ORDER BY doc:id::int NULLS LAST LIMIT 2)",
        "WITH d AS (SELECT doc AS e FROM docs) SELECT e:id::int FROM d WHERE e:id::int IN (SELECT doc:to.id::int FROM docs_raw)",
        "SELECT id FROM docs_raw a WHERE EXISTS (SELECT 1 FROM docs_raw b WHERE b.doc:to.id::int = a.doc:id::int)",
        "SELECT doc:kind:x::varchar, doc:to:id::varchar, doc:['kind']::string FROM docs_raw",
        "SELECT doc:kind::string, doc:n::string FROM (FROM docs UNION ALL FROM docs)",
        "SELECT doc:kind::string AS k, count(doc:n) FROM docs GROUP BY ROLLUP (k)",
        "SELECT transform(doc:tags::array<string>, tag -> tag || doc:kind::string) FROM docs_raw",
        "SELECT try_variant_get(doc, '$.n', 'int'), variant_get(doc, '$.kind', 'string') FROM docs_raw"
      })
  void givesSparksRowsWithoutItsParser(String query) {
    assertThat(rows(fast, query)).isNotEmpty().isEqualTo(rows(slow, query));
    assertThat(plan(fast, query).toString()).contains("docberg_path").doesNotContain("parseJson");
    assertThat(plan(slow, query).toString()).contains("parseJson").doesNotContain("docberg_path");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM docs a WHERE EXISTS (SELECT 1 FROM docs b WHERE b.doc:to.id::int = a.doc:id::int)",
        "SELECT id, (SELECT max(b.doc:id::int) FROM docs b WHERE b.doc:kind::string = a.doc:kind::string) FROM docs_raw a",
        "WITH d AS (SELECT *, rand() AS r FROM docs) SELECT a.doc:n, b.doc:kind FROM d a JOIN d b USING (id)",
        "SELECT *, doc:kind::string, doc:n FROM docs",
        "SELECT variant_get(doc, '$.tags[' || id || ']', 'string'), variant_get(doc, '$') FROM docs",
        "SELECT doc:kind::string FROM (FROM docs UNION ALL SELECT id, doc:to FROM docs LIMIT 99)"
      })
  void givesSparksRowsWhereItsParserIsNeeded(String query) {
    assertThat(rows(fast, query)).isNotEmpty().isEqualTo(rows(slow, query));
  }

  @Test
  void aFilterAndAnAggregateShareOneScan() {
    SparkPlan plan =
        plan(
            fast,
            "SELECT doc:kind::string, sum(doc:n::int) FROM docs WHERE doc:id::int < 3 GROUP BY 1");
    List<ValueAtPath.PathSlot> slots = new ArrayList<>();

    plan.foreach(
        operator -> {
          CollectionConverters.asJava(operator.expressions())
              .forEach(
                  expression ->
                      expression.foreach(
                          part -> {
                            if (part instanceof ValueAtPath read) {
                              slots.add((ValueAtPath.PathSlot) read.productElement(1));
                            }
                            return null;
                          }));
          return null;
        });

    assertThat(slots).extracting(ValueAtPath.PathSlot::path).containsOnly("$.kind", "$.n", "$.id");
    assertThat(slots).extracting(ValueAtPath.PathSlot::paths).containsOnly(slots.get(0).paths());
    assertThat(plan.toString().lines().filter(line -> line.contains("docberg_path")))
        .allMatch(line -> line.contains("- *(1) "));
  }

  @Test
  void failsAsSparkDoes() {
    assertThatThrownBy(() -> rows(fast, "SELECT doc:n::int FROM docs"))
        .hasMessageContaining("INVALID_VARIANT_CAST");
    assertThatThrownBy(() -> rows(fast, "SELECT variant_get(doc, 'n', 'int') FROM docs"))
        .hasMessageContaining("INVALID_VARIANT_GET_PATH");
    assertThatThrownBy(() -> rows(fast, "SELECT id:a FROM range(1)"))
        .hasMessageContaining("COLUMN_IS_NOT_VARIANT_TYPE");
  }

  @Test
  void pathsIntoTextWorkInEveryKindOfStatement() {
    fast.sql("CREATE TABLE copy AS SELECT id, doc FROM docs_raw WHERE doc:id::int > 0");
    fast.sql("DELETE FROM copy WHERE doc:kind::string = 'b'");
    fast.sql("UPDATE copy SET id = doc:n::string WHERE doc:n::int = 7");
    fast.sql(
        "MERGE INTO copy USING docs ON copy.doc:id::int = docs.doc:id::int AND docs.id = 1"
            + " WHEN MATCHED THEN UPDATE SET id = docs.doc:tags[0]::string");
    fast.sql("CREATE VIEW kinds AS SELECT id, doc:kind::string AS kind FROM copy");

    assertThat(rows(fast, "FROM kinds")).containsExactly("[7,a]", "[x,a]");
    assertThat(rows(fast, "BEGIN SELECT sum(doc:n::int) FROM copy; END")).containsExactly("[12]");
    Dataset<Row> selected = fast.table("copy").where("doc:n::int = 5").selectExpr("doc:to");
    assertThat(selected.schema().apply("to").dataType()).isEqualTo(DataTypes.VariantType);
    assertThat(selected.first()).hasToString("[{\"id\":2}]");
  }

  @Test
  void aWrongSettingIsNamedAndCanBeReset() {
    SparkSession session = session();
    session.sql("SET spark.docberg.fast-paths = of");

    assertThatThrownBy(() -> rows(session, "SELECT doc:n FROM docs"))
        .hasMessage("Cannot use 'of' for spark.docberg.fast-paths: expected true or false.");
    session.sql("RESET spark.docberg.fast-paths");
    assertThat(plan(session, "SELECT doc:n FROM docs").toString()).contains("docberg_path");
  }

  private static List<String> rows(SparkSession session, String query) {
    return session.sql(query).collectAsList().stream().map(Row::toString).sorted().toList();
  }

  private static SparkPlan plan(SparkSession session, String query) {
    return session.sql(query).queryExecution().executedPlan();
  }
}
