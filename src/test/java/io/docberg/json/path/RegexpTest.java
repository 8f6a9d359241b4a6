package io.docberg.json.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegexpTest {
  private static final List<String> ATOMS =
      List.of("a", "b", "😀", ".", "[ab]", "[^a]", "[a-c-]", "\\.", "\\p{Ll}", "[\\P{L}a]");
  private static final List<String> QUANTIFIERS =
      List.of("", "", "", "*", "+", "?", "{2}", "{0,2}", "{2,}", "{0}");
  private static final List<String> CHARACTERS = List.of("a", "a", "b", "-", ".", "😀");

  private final Random random = new Random(1);

  @Test
  void agreesWithTheJdk() {
    for (int round = 0; round < 3000; round++) {
      String pattern = pattern(2);
      Regexp regexp = Regexp.compile(pattern);
      for (int size = 0; size < 5; size++) {
        String text =
            Stream.generate(() -> pick(CHARACTERS)).limit(size).collect(Collectors.joining());
        Matcher jdk = Pattern.compile(pattern).matcher(text);
        assertThat(regexp.matches(text, true))
            .as("%s on %s", pattern, text)
            .isEqualTo(jdk.matches());
        assertThat(regexp.matches(text, false))
            .as("%s in %s", pattern, text)
            .isEqualTo(jdk.find(0));
      }
    }
  }

  @Test
  void anchorsHoldASearchToTheEnds() {
    assertThat(Stream.of("ab", "xab", "abx", "ab\n"))
        .filteredOn(text -> Regexp.compile("^ab$").matches(text, false))
        .containsExactly("ab");
  }

  @Test
  void neitherBacktracksNorOverflowsTheStack() {
    String text = "a".repeat(100_000);
    assertThat(Regexp.compile("((a*)*|b)*c").matches(text, false)).isFalse();
    assertThat(Regexp.compile("(a|b)*").matches(text, true)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(",
        ")",
        "[",
        "[]",
        "[b-a]",
        "a**",
        "a*?",
        "a{2,1}",
        "\\w",
        "(?:a)",
        "\\p{Latin}"
      })
  void refusesWhatIsNotInTheStandard(String pattern) {
    assertThatIllegalArgumentException().isThrownBy(() -> Regexp.compile(pattern));
  }

  private String pattern(int depth) {
    StringBuilder pattern = new StringBuilder();
    for (int pieces = 1 + random.nextInt(3); pieces > 0; pieces--) {
      pattern
          .append(
              depth > 0 && random.nextInt(4) == 0 ? "(" + pattern(depth - 1) + ")" : pick(ATOMS))
          .append(pick(QUANTIFIERS))
          .append(random.nextInt(6) == 0 ? "|" : "");
    }
    return pattern.toString();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
