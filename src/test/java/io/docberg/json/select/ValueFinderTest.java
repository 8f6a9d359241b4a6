package io.docberg.json.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.PathLists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What paths select. */
class ValueFinderTest {
  private static final String ITEMS =
      """
      {"min":2,"items":[{"n":1,"s":"é😀","t":[1,2]},{"n":2.0,"s":"ab","t":[],"o":{"a":1,"b":[2]}},
      {"n":30e-1,"s":null,"o":{"b":[2.0],"a":1}},{"n":-1e400,"s":"\uffff"}]}""";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '^',
      textBlock =
          """
          MIN                                             ; ^^
          items.n                                         ; ^^
          items[1,0,1,9].n                                ; 2.0, 1, 2.0
          items[-2::-2].n                                 ; 30e-1, 1
          items[::0]                                      ; ^^
          items[2].s                                      ; null
          $..b[0]                                         ; 2, 2.0
          items[?@.n == $.min].n                          ; 2.0
          items[?@.n >= 3 || @.n < -1e399].n              ; 30e-1, -1e400
          items[?@.n > 0 && !(@.t || @.n == 1)].n         ; 30e-1
          items[?@.s == null].n                           ; 30e-1
          items[?@.o == @.missing].n                      ; 1, -1e400
          items[?@.o != $.items[1].o].n                   ; 1, -1e400
          items[?@.s > 'b' && @.s < '😀'].n               ; 1, -1e400
          items[?length(@.s) == 2].n                      ; 1, 2.0
          items[?count(@.t[0,0,1]) == 3].n                ; 1
          items[?value(@..a) == 1].n                      ; 2.0, 30e-1
          items[?search(@.s, 'b') && !match(@.s, 'b')].n  ; 2.0
          items[?search('cab', @.s)].n                    ; 2.0
          items[?@.t[?@ > 1]].n                           ; 1
          """)
  void selectsAsTheStandardSays(String path, String values) throws InvalidRecord {
    assertThat(select(path, read(ITEMS))).isEqualTo(values);
  }

  @Test
  void aDottedPathFallsBackToOneKey() throws InvalidRecord {
    Document document = read("{\"a.b\":1,\"c\":{\"d\":2,\"e\":null},\"c.d\":3,\"v\":[4,5]}");
    assertThat(Stream.of("a.b", "c.d", "['c.d']", "v[-1]", "c.e", "v.0", "v[*]"))
        .map(
            path -> new ValueFinder(JsonPath.parse(path)).find(document.bytes(), document.length()))
        .map(start -> start < 0 ? start : document.bytes()[start] - '0')
        .containsExactly(1, 2, 3, 5, JsonText.ABSENT, JsonText.ABSENT, ValueFinder.SEVERAL);
  }

  @Test
  void nestedDescentsDoNotMultiplyTheWork() throws InvalidRecord {
    Document deep = read("{\"a\":".repeat(60) + "1" + "}".repeat(60));
    for (String path :
        List.of("$" + "..a".repeat(30) + ".b", "$" + "..[?@".repeat(20) + ".b" + "]".repeat(20))) {
      assertThat(new ValueFinder(JsonPath.parse(path)).find(deep.bytes(), deep.length()))
          .isEqualTo(JsonText.ABSENT);
    }
  }

  @Test
  void comparesTheDeepestDocuments() throws InvalidRecord {
    String nest =
        "[".repeat(Normalizer.MAX_DEPTH - 1) + "%s" + "]".repeat(Normalizer.MAX_DEPTH - 1);
    Document deep = read("[" + nest.formatted("1") + "," + nest.formatted("1.0") + "]");
    assertThat(
            new ValueFinder(JsonPath.parse("$[?@ == $[0]]")).findAll(deep.bytes(), deep.length()))
        .hasSize(2);
  }

  @Test
  void theManualsExamplesHold() throws IOException, InvalidRecord {
    String page = Files.readString(Path.of("docs/paths.md"));
    Document document = read(StringUtils.substringBetween(page, "```json", "```"));
    List<MatchResult> rows =
        Pattern.compile("(?m)^\\| `([^`]+)` \\| `([^`]+)` \\|").matcher(page).results().toList();
    assertThat(rows).hasSizeGreaterThan(10);
    for (MatchResult row : rows) {
      List<JsonPath> paths = PathLists.split(row.group(1)).stream().map(JsonPath::parse).toList();
      String result =
          row.start() < page.indexOf("## Masks")
              ? select(row.group(1), document)
              : FieldMasker.of(paths, List.of(), null).mask(document).toString();
      assertThat(result).as(row.group(1)).isEqualTo(row.group(2));
    }
  }

  private static Document read(String json) throws InvalidRecord {
    return new Normalizer(Wrappers.NONE).read(json.strip().getBytes(UTF_8));
  }

  private static String select(String path, Document document) {
    JsonText text = new JsonText();
    List<String> values = new ArrayList<>();
    for (int start :
        new ValueFinder(JsonPath.parse(path)).findAll(document.bytes(), document.length())) {
      text.reset(document.bytes(), start, document.length()).readJson();
      values.add(text.string());
    }
    return String.join(", ", values);
  }
}
