package io.docberg.json.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.json.JsonText;
import io.docberg.json.RandomJson;
import io.docberg.json.path.Selector;
import io.docberg.json.path.Selector.Index;
import io.docberg.json.path.Selector.Name;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PathScannerTest {
  private static final List<List<Selector>> PATHS =
      List.of(
          List.of(new Name("a")),
          List.of(new Name("a"), new Index(1)),
          List.of(new Name("b"), new Name("a longer key")));
  private static final List<String> UNSURE = List.of("unsure");

  @Test
  void findsEachPathsText() {
    PathScanner scanner = new PathScanner(PATHS);

    assertThat(found(scanner, " { \"b\" : {\"a longer key\": \"é\\n\"} ,\"a\":[1, { }] }\n"))
        .containsExactly("[1, { }]", "{ }", "\"é\\n\"");
    assertThat(found(scanner, "{\"a\":{\"1\":2},\"b\":[],\"c\":{\"a\":3}}"))
        .containsExactly("{\"1\":2}", "absent", "absent");
  }

  @Test
  void aKeyThatIsKnownStillMayNotRepeat() {
    PathScanner scanner = new PathScanner(PATHS);
    for (int round = 0; round < 4; round++) {
      assertThat(found(scanner, "{\"a\":1,\"b\":2}")).startsWith("1");
      assertThat(found(scanner, "{\"a\":1,\"b\":2,\"a\":3}")).isEqualTo(UNSURE);
    }
  }

  @Test
  void whatItHasLearnedChangesNoAnswer() {
    RandomJson json = new RandomJson(new Random(5));
    PathScanner full = new PathScanner(PATHS);
    for (int count = 0; count < 4000; count++) {
      byte[] document = json.document();
      PathScanner taught = new PathScanner(PATHS);
      for (int round = 0; round < 12; round++) {
        byte[] text = round < 6 ? document : json.damaged(document);
        assertThat(List.of(found(taught, text), found(full, text)))
            .as(new String(text, UTF_8))
            .containsOnly(found(new PathScanner(PATHS), text));
      }
    }
  }

  private static List<String> found(PathScanner scanner, String text) {
    return found(scanner, text.getBytes(UTF_8));
  }

  private static List<String> found(PathScanner scanner, byte[] text) {
    if (!scanner.scan(Arrays.copyOf(text, text.length + PathScanner.SLACK), text.length)) {
      return UNSURE;
    }
    return IntStream.range(0, PATHS.size())
        .mapToObj(
            path ->
                scanner.start(path) == JsonText.ABSENT
                    ? "absent"
                    : new String(
                        text, scanner.start(path), scanner.end(path) - scanner.start(path), UTF_8))
        .toList();
  }
}
