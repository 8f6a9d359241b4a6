package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.docberg.json.chunk.Portion;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreviousSchemaTest {
  private static final int DEPTH = 3;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1                      | null                   | v BIGINT                         | 0
          1                      | 'x'                    | v BIGINT, v__string STRING       | 0
          'x'                    | 1                      | v STRING, v__number BIGINT       | 0
          null                   | true                   | v STRING, v__boolean BOOLEAN     | 0
          {'a':1}                | null                   | v__a BIGINT                      | 0
          1                      | 9223372036854775808    | v DECIMAL(38,0)                  | 1
          1.25                   | 1                      | v DECIMAL(18,2)                  | 0
          1.25                   | 1.125                  | v DECIMAL(18,3)                  | 1
          1.25                   | 12345678901234567      | v DECIMAL(38,2)                  | 1
          1e20                   | 1                      | v DECIMAL(38,0)                  | 0
          1.25                   | 1e37                   | v STRING                         | 1
          1e99                   | 1                      | v STRING                         | 0
          '2026-01-01T00:00:00Z' | '2026-01-02T00:00:00Z' | v TIMESTAMP                      | 0
          '2026-01-01T00:00:00Z' | 'soon'                 | v STRING                         | 1
          'soon'                 | '2026-01-01T00:00:00Z' | v STRING                         | 0
          """)
  void aColumnKeepsItsTypeUnlessItMustWiden(
      String before, String after, String columns, int warnings) throws IOException {
    Flattened next =
        flatten(noted(flatten(PreviousSchema.NONE, "{'v':" + before + "}")), "{'v':" + after + "}");

    assertThat(next.schema()).containsExactly(entry("", "1 [" + columns + "]"));
    assertThat(next.plan.tables().get(0).incompatibleChanges()).hasSize(warnings);
  }

  @Test
  void keysThatHaveColumnsKeepThemWhenTheirObjectBecomesAMap() throws IOException {
    String more =
        IntStream.range(0, 200).mapToObj("'k%d':1"::formatted).collect(Collectors.joining(","));
    Flattened grown =
        flatten(noted(flatten(PreviousSchema.NONE, "{'m':{'a':1}}")), "{'m':{" + more + ",'a':2}}");
    Flattened later = flatten(noted(grown), "{'m':{'a':3,'z':4}}");

    assertThat(grown.schema())
        .containsOnly(entry("", "1 [m__a BIGINT]"), entry("__m", "200 [value BIGINT]"));
    assertThat(grown.cells()).hasSize(201);
    assertThat(grown.plan.tables().get(0).incompatibleChanges())
        .singleElement()
        .asString()
        .contains("$.m now has over 200 keys");
    assertThat(later.schema())
        .containsOnly(entry("", "1 [m__a BIGINT]"), entry("__m", "1 [value BIGINT]"));
    assertThat(later.plan.tables().get(0).incompatibleChanges()).isEmpty();
  }

  @Test
  void everyPathAndKindIsReadBackFromNotesAndFromTheFirstReleasesComments() throws IOException {
    String document =
        "{'say \\'[*]\\'':1,'a.*':'x','b\\\\':[[true]],'':2.5,'東 \\n':1e99,'\\ud83d':1,'j':{'k':{'l':[1]}},'m':[1e99,'x',{'o':{}}]}";
    Flattened first = flatten(PreviousSchema.NONE, document);
    List<NamedColumn> unnoted =
        first.plan.tables().stream()
            .flatMap(table -> table.columns().stream())
            .flatMap(
                column ->
                    NamedColumn.unnoted(column.name(), column.comment(), column.type()).stream())
            .toList();

    for (PreviousSchema previous :
        List.of(
            noted(first),
            new PreviousSchema(PreviousSchema.NONE.suffixesAfter(first.plan), unnoted, DEPTH))) {
      assertThat(flatten(previous, document).plan).isEqualTo(first.plan);
    }
  }

  private static PreviousSchema noted(Flattened run) {
    return new PreviousSchema(
        PreviousSchema.NONE.suffixesAfter(run.plan),
        run.plan.tables().stream()
            .flatMap(table -> PreviousSchema.NONE.columnsAfter(table).stream())
            .map(column -> NamedColumn.parse(column.name(), column.note()))
            .toList(),
        DEPTH);
  }

  private static Flattened flatten(PreviousSchema previous, String document) throws IOException {
    byte[] json = document.replace('\'', '"').getBytes(UTF_8);
    return new Flattened(List.of(Portion.whole("d", json, 0)), DEPTH, previous);
  }
}
