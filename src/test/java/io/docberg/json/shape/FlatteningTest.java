package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.docberg.json.chunk.Chunk;
import io.docberg.json.chunk.ChunkLimit;
import io.docberg.json.chunk.Chunking;
import io.docberg.json.chunk.Portion;
import io.docberg.json.chunk.Samples;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlatteningTest {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final int ANY_DEPTH = 1000;

  @Test
  void everyScalarIsInExactlyOneCell() throws Exception {
    for (int seed = 0; seed < 300; seed++) {
      List<String> documents = samples(new Random(seed), true);
      Map<List<Object>, Object> scalars = new HashMap<>();
      for (int i = 0; i < documents.size(); i++) {
        JsonNode tree = JSON.readTree(Chunking.normalize(documents.get(i)).toString());
        collectScalars(tree, List.of("d" + i), scalars);
      }
      Map<List<Object>, Object> cells = flatten(documents, ANY_DEPTH).cells();

      assertThat(cells.keySet().equals(scalars.keySet())).as("seed %d", seed).isTrue();
      cells.forEach(
          (place, cell) ->
              assertThat(cell)
                  .isEqualTo(
                      cell instanceof Instant
                          ? Instant.parse((String) scalars.get(place))
                          : scalars.get(place)));
    }
  }

  @Test
  void aKeyIsSupersededInTheCutElementsOfLongArrays() throws Exception {
    String small = "{\"n\":[1,2]},".repeat(2000);
    String cut = "{\"k\":\"old\",\"pad\":[" + "7,".repeat(30_000) + "8],\"k\":\"new\"},";
    String document = "{\"a\":[" + small + cut + small + cut + "[" + small + "0]],\"z\":1}";
    List<Chunk> chunks = Chunking.stream("d0", document, new ChunkLimit(50_000, false), 16);

    Flattened rows = new Flattened(Chunking.portions(chunks), ANY_DEPTH);

    assertThat(rows.cells()).isEqualTo(flatten(List.of(document), ANY_DEPTH).cells());
    assertThat(Chunking.join(chunks)).contains("new").doesNotContain("old");
  }

  @Test
  void chunksInAnyOrderGiveTheRowsOfWholeDocuments() throws Exception {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      // Where a cut object repeats a key, a JSON column has the same members in another order.
      int maxDepth = seed % 3 == 0 ? random.nextInt(4) : ANY_DEPTH;
      List<String> documents = samples(random, maxDepth == ANY_DEPTH);
      List<Chunk> chunks = new ArrayList<>();
      for (int i = 0; i < documents.size(); i++) {
        ChunkLimit limit = new ChunkLimit(90 + random.nextInt(400), false);
        chunks.addAll(Chunking.stream("d" + i, documents.get(i), limit, 16));
      }
      Collections.shuffle(chunks, random);
      Flattened cut = new Flattened(Chunking.portions(chunks), maxDepth);
      Flattened whole = flatten(documents, maxDepth);

      assertThat(cut.schema()).as("seed %d", seed).isEqualTo(whole.schema());
      assertThat(cut.cells().equals(whole.cells())).as("seed %d", seed).isTrue();
    }
  }

  @Test
  void instantThatWasCutIsStillATimestamp() throws Exception {
    List<Chunk> chunks =
        Chunking.split("d", "{\"at\":\"2026-02-28T23:55:10Z\"}", new ChunkLimit(16, false));

    assertThat(chunks).hasSize(3);
    assertThat(new Flattened(Chunking.portions(chunks), ANY_DEPTH).cells())
        .containsExactly(entry(List.of("d", "at"), Instant.parse("2026-02-28T23:55:10Z")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '\'',
      textBlock =
          """
          9007199254740993,-9223372036854775808         | BIGINT
          9223372036854775808                           | DECIMAL(38,0)
          4,7.10,1.3E+2,-0.0                            | DECIMAL(18,2)
          18446744073709551617,0.5                      | DECIMAL(38,1)
          1,1e39                                        | STRING
          1e99999999999                                 | STRING
          "2024-02-29T00:00:00Z","1969-12-31T23:59:59.999999000-07:00" | TIMESTAMP
          "2024-02-29 00:00:00+02","2024-02-29T00:00:00.000-0700" | TIMESTAMP
          "2024-02-29T00:00Z"                           | STRING
          "2023-02-29T00:00:00Z"                        | STRING
          "2024-02-29T00:00:00.0000001Z"                | STRING
          "2024-02-29T00:00:00"                         | STRING
          "2016-12-31T23:59:60Z"                        | STRING
          "2024-02-29T00:00:00Z","soon"                 | STRING
          "12","02134"                                  | STRING
          null                                          | STRING
          """)
  void typeHoldsEveryValue(String values, String type) throws Exception {
    assertThat(flatten("[" + values + "]").schema().get("__value"))
        .endsWith("[value " + type + "]");
  }

  @Test
  void lateValuesAndKindsSurvive() throws Exception {
    List<String> documents = new ArrayList<>(Collections.nCopies(30_000, "{\"q\":4}"));
    documents.addAll(List.of("{\"q\":2.6}", "{\"q\":true,\"late\":\"x\"}"));
    Flattened flat = flatten(documents, ANY_DEPTH);

    assertThat(flat.schema())
        .containsExactly(entry("", "30002 [late STRING, q DECIMAL(18,1), q__boolean BOOLEAN]"));
    assertThat(flat.cells().values()).contains(new BigDecimal("2.6"), true, "x");
  }

  @Test
  void collidingNamesAreDistinctAndStable() throws Exception {
    String five = flatten("{\"sku\":1,\"SKU\":2,\"a b\":3,\"a-b\":4,\"\":5}").schema().get("");

    assertThat(five.replace(" BIGINT", ""))
        .matches("1 \\[_, sku_\\w{6}, (a_b_\\w{6}), (?!\\1)a_b_\\w{6}, sku]");
    assertThat(flatten("{\"\":5,\"a-b\":4,\"a b\":3,\"SKU\":2,\"sku\":1}").schema().get(""))
        .isEqualTo(five);
  }

  @Test
  void keysCannotTakeTheNamesOfGeneratedColumns() throws Exception {
    assertThat(flatten("{\"_ROW_ID\":1,\"_deleted\":true}").schema().get(""))
        .matches("1 \\[_row_id_\\w{6} BIGINT, _deleted_\\w{6} BOOLEAN]");
  }

  @Test
  void emptyValuesFlatten() throws Exception {
    assertThat(flatten("{\"o\":{},\"a\":[],\"n\":null}").schema())
        .containsExactly(entry("", "1 [n STRING]"), entry("__a", "0 []"));
  }

  @Test
  void objectWithOver200KeysIsAMap() throws Exception {
    IntFunction<String> member = key -> "\"k" + key + "\":{\"n\":1}";

    assertThat(flatten("{\"m\":" + object(200, member) + "}").schema()).containsOnlyKeys("");
    assertThat(flatten("{\"m\":" + object(200, member) + "}", "{\"m\":{\"x\":2}}").schema())
        .containsExactly(entry("", "2 []"), entry("__m", "201 [value BIGINT, n BIGINT]"));
  }

  @Test
  void valuesBelowTheDepthLimitStayJson() throws Exception {
    assertThat(flatten(List.of("{\"a\":{\"b\":[1,{\"c\":2}],\"d\":\"x\"}}"), 2).cells())
        .containsOnly(
            entry(List.of("d0", "a", "b"), "[1,{\"c\":2}]"), entry(List.of("d0", "a", "d"), "x"));
  }

  @Test
  void shapesPastTheLimitsAreRefused() {
    for (String document :
        List.of(
            object(30, outer -> "\"" + outer + "\":" + object(30, key -> "\"" + key + "\":[]")),
            object(50, outer -> "\"" + outer + "\":" + object(50, key -> "\"" + key + "\":1")),
            "{\"a\":".repeat(300) + "1" + "}".repeat(300))) {
      assertThatThrownBy(() -> flatten(document)).hasMessageContaining("--max-depth");
    }
  }

  private static List<String> samples(Random random, boolean repeatKeys) {
    return Stream.generate(new Samples(random, repeatKeys)::document).limit(3).toList();
  }

  private static String object(int size, IntFunction<String> member) {
    return IntStream.range(0, size).mapToObj(member).collect(Collectors.joining(",", "{", "}"));
  }

  private static Flattened flatten(String... documents) throws Exception {
    return flatten(List.of(documents), ANY_DEPTH);
  }

  private static Flattened flatten(List<String> documents, int maxDepth) throws Exception {
    List<Portion> portions = new ArrayList<>();
    for (String document : documents) {
      byte[] json = Chunking.normalize(document).toString().getBytes(UTF_8);
      portions.add(Portion.whole("d" + portions.size(), json, portions.size()));
    }
    return new Flattened(portions, maxDepth);
  }

  private static void collectScalars(
      JsonNode node, List<Object> place, Map<List<Object>, Object> all) {
    if (node.isObject()) {
      node.forEachEntry((key, value) -> collectScalars(value, plus(place, key), all));
    } else if (node.isArray()) {
      for (int index = 0; index < node.size(); index++) {
        collectScalars(node.get(index), plus(place, (long) index), all);
      }
    } else if (node.isNumber()) {
      all.put(place, node.decimalValue().stripTrailingZeros());
    } else if (node.isTextual()) {
      all.put(place, node.textValue().replace("\ud83dx", "\\ud83dx"));
    } else if (node.isBoolean()) {
      all.put(place, node.booleanValue());
    }
  }

  private static List<Object> plus(List<Object> place, Object step) {
    return Stream.concat(place.stream(), Stream.of(step)).toList();
  }
}
