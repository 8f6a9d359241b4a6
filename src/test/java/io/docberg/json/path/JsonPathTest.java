package io.docberg.json.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The syntax of paths. */
class JsonPathTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          a.b                      | $.a.b                         | doc:a.b
          a.b                      | $['a'] ["b"]                  | `a`.`b`
          first name.user-id       | $['first name']['user-id']    | DOC:`first name`.user-id
          $oid.@type.0             | $['$oid']['@type']['0']       | .$oid.@type.0
          2024                     | $["2024"]                     | `2024`
          ['it\\'s `x`']           | it's `x`                      | `it's ``x```
          ['a.b'][-1]              | `a.b`[ -1 ]                   | $["a\\u002eb"][-1]
          No['']                   | No.                           | $.No[""]
          ['$'].id                 | `$`.id                        | $['$'].id
          $.none                   | none                          | ['none']
          cards[*].number          | cards.*.number                | $.cards[*].number
          $..ssn                   | ..ssn                         | $..['ssn']
          a[1:,::-1,'k']           | a[1::1, ::-1, "k"]            | $.a[ 1 : , : : -1 ,'k' ]
          a[?@.x == 100 && !@.y]   | a[?(@.x==1e2)&&!(@['y'])]     | a[? @.x == 100.0 && ! @.y ]
          """)
  void spellingsOfOnePathAreEqual(String usual, String other, String third) {
    JsonPath path = JsonPath.parse(usual);
    assertThat(path).hasToString(usual).hasSameHashCodeAs(JsonPath.parse(other));
    assertThat(
            List.of(JsonPath.parse(other), JsonPath.parse(third), SerializationUtils.clone(path)))
        .containsOnly(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "cards[*",
        "cards*]",
        "cards[number]",
        "a[0]b",
        "a.[0]",
        "a..",
        "a[]",
        "a[01]",
        "`a",
        "`a`b",
        "$.first name",
        "$.",
        "a['b]",
        "a['\\q']",
        "a[?@.x =]",
        "a[?@.x = 1]",
        "a[?7]",
        "a[?@.* == 1]",
        "a[?length(@.x)]",
        "a[?count(1) == 1]",
        "a[?match(@, 'x') == true]",
        "a[?upper(@.x) == 'A']",
        "a[?match(@.x, '\\\\d')]",
        "a[9007199254740993]"
      })
  void aMalformedPathIsNoKey(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JsonPath.parse(text))
        .withMessageMatching("a (path|pattern) .*");
  }

  @Test
  void anyKeysPrintAsTextThatEveryOptionReadsBack() {
    List<String> parts =
        List.of(
            "a", "none", "doc:", "$", "@", "*", ".", ",", "=", "::", " ", "[", "]", "'", "\"", "`",
            "\\", "/", "~0", "\n", "é", "😀", "\ud83d", "0", "-");
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      List<Selector.Name> keys =
          Stream.generate(
                  () ->
                      random
                          .ints(random.nextInt(4), 0, parts.size())
                          .mapToObj(parts::get)
                          .collect(Collectors.joining()))
              .limit(1 + random.nextInt(3))
              .map(Selector.Name::new)
              .toList();
      JsonPath path = JsonPath.of(keys);
      for (String text : List.of(path.toString(), path.toBracketedString())) {
        assertThat(JsonPath.parse(text).segments()).as(text).isEqualTo(path.segments());
        assertThat(JsonPath.parseRecordsAt(text)).isEqualTo(path);
        assertThat(PathLists.split(text + ", " + text)).containsExactly(text, text);
        assertThat(PathLists.indexOf(text + "='='", "=", 0)).isEqualTo(text.length());
        assertThat(PathLists.indexOf(text + "::int", "::", 0)).isEqualTo(text.length());
      }
    }
  }

  @Test
  void aListIsSplitOutsideBracketsAndQuotes() {
    assertThat(PathLists.split("a[0,1] , it's,`x,y`.z,b[?@.k == '],'],c[,d"))
        .containsExactly("a[0,1]", "it's", "`x,y`.z", "b[?@.k == '],']", "c[", "d");
  }

  @Test
  void storedDottedFieldsKeepEveryCharacter() {
    assertThat(JsonPath.parseDotted("$.price [usd].*")).hasToString("['$']['price [usd]']['*']");
    assertThat(JsonPath.parseDotted("a.first name")).isEqualTo(JsonPath.parse("a.first name"));
  }

  @ParameterizedTest
  @CsvSource({
    "/data/items, data/items",
    "/data/items, $.data.items",
    "/data/items, data.items[*]",
    "/entry/0/x, entry[0].x",
    "/a~1b/~01, ['a/b']['~1']",
    "/a.b/c, a.b/c",
    "'', $[*]",
    "a[*][*], a.*.*"
  })
  void recordsAtTakesPointersToo(String one, String other) {
    JsonPath path = JsonPath.parseRecordsAt(one);
    assertThat(JsonPath.parseRecordsAt(other)).isEqualTo(path);
    assertThat(JsonPath.parseRecordsAt(path.toString())).isEqualTo(path);
  }

  @ParameterizedTest
  @ValueSource(strings = {"$..items", "a[-1]", "a[?@.b].c", "a[0:2]"})
  void recordsAtRefusesWhatAStreamCannotAnswer(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JsonPath.parseRecordsAt(text))
        .withMessageContaining("stream");
  }

  @ParameterizedTest
  @CsvSource({
    "meta, META.ts, true",
    "meta.ts.low, meta.ts, true",
    "meta.at, meta.ts, false",
    "*, id, true",
    "*.ssn, id, false",
    "*.ts, meta.ts, true",
    "meta[?@ > 1], meta.ts, true",
    "$..ssn, id, false",
    "$..ts, meta.ts, true",
    "$..meta.x, meta, true",
    "meta..ssn, meta, false",
    "v.ts, v[0].ts, true",
    "v[*].ts, v[0], true",
    "v[1], v[0].ts, false",
    "v[-1], v[0], true",
    "v[1:], v[0], false",
    "v[:2], v[1], true",
    "a.b, ['a.b'], true",
    "['a.b'], a.b, true",
    "a, ['a.b'], false"
  })
  void tellsWhetherAMaskReachesAPlace(String mask, String place, boolean expected) {
    assertThat(JsonPath.parse(mask).masks(JsonPath.parse(place))).isEqualTo(expected);
  }

  @Test
  void refusesWhatIsTooDeepOrTooLong() {
    int many = 100_000;
    for (String text :
        List.of(
            "a" + ".a".repeat(many),
            "a" + "[?@".repeat(many),
            "a[?" + "(".repeat(many),
            "a[?" + "length(".repeat(many),
            "a[?match(@, '" + "(".repeat(5000) + "')]",
            "a[?match(@, '((a{99}){99}){99}')]")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JsonPath.parse(text))
          .withMessageMatching(".*(at most|fewer than) \\d+.*");
    }
  }
}
