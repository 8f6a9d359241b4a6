package io.docberg.records.columnar;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What files get and what {@code sql} prints are the same JSON. */
class ValueJsonTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          parse_json('{"b":[7.25,200,1e2,null],"a":true}') => {"a":true,"b":[7.25,200,100.0,null]}
          CAST(TIMESTAMP '2026-03-04 05:06:07Z' AS VARIANT) => "2026-03-04T05:06:07Z"
          CAST(double('-inf') AS VARIANT) => "-Infinity"
          array(float(0.1), float('NaN')) => [0.1,"NaN"]
          map(0.00000010, 1Y) => {"0.00000010":1}
          map(struct(1 a), 'x') => {"{\\"a\\":1}":"x"}
          """)
  @Tag("variant")
  void bothGiveTheSameJson(String expression, String json) {
    Dataset<Row> rows = SharedSpark.session().sql("SELECT " + expression + " v");
    Object row = rows.queryExecution().executedPlan().executeCollect()[0];

    assertThat(ValueText.of(row, rows.schema())).isEqualTo("{\"v\":" + json + "}");
    assertThat(Cli.runJson("sql", "SELECT " + expression + " v").succeeded().out())
        .isEqualTo("{\"v\":" + json + "}\n");
  }

  @Test
  @Tag("variant")
  void aRowHoldsTheDeepestDocument() {
    String document = "[".repeat(1000) + "]".repeat(1000);

    bothGiveTheSameJson("parse_json('" + document + "')", document);
  }

  @Test
  void sqlPrintsWhatFilesHaveNoTextFor() {
    String query = "SELECT array(INTERVAL 2 DAY) i, TIMESTAMP_NTZ '2026-03-04 05:06:07' t";

    assertThat(Cli.runJson("sql", query).succeeded().out())
        .isEqualTo("{\"i\":[\"INTERVAL '2' DAY\"],\"t\":\"2026-03-04 05:06:07\"}\n");
  }
}
