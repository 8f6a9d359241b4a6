package io.docberg.table.rules;

import java.util.Optional;
import java.util.function.Function;

/**
 * What a user said about a rule that the word {@code none} clears.
 *
 * @param value nothing if the option was left out, or was {@code none}
 */
public record Named<T>(boolean isGiven, Optional<T> value) {
  public static <T> Named<T> nothing() {
    return new Named<>(false, Optional.empty());
  }

  public static <T> Named<T> parse(String text, Function<String, T> parser) {
    return new Named<>(true, Optional.of(text).filter(given -> !isNone(given)).map(parser));
  }

  public static boolean isNone(String text) {
    return text.strip().equalsIgnoreCase("none");
  }

  /** The rule from now on. */
  Optional<T> over(Optional<T> known) {
    return isGiven ? value : known;
  }
}
