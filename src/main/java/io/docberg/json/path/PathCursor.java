package io.docberg.json.path;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A place in the text of a path, and the tokens that start there. */
final class PathCursor {
  private static final int DEEPEST = 32;
  private static final int SHOWN = 20;
  private static final String ESCAPED = "\b\f\n\r\t/\\";
  private static final String LETTERS = "bfnrt/\\";
  private static final Pattern BLANKS = Pattern.compile("[ \t\n\r]*+");
  private static final Pattern UNIT = Pattern.compile("u\\p{XDigit}{4}");
  private static final Pattern PAIR =
      Pattern.compile("u[dD][89abAB]\\p{XDigit}{2}\\\\u[dD][c-fC-F]\\p{XDigit}{2}");

  private final String text;
  private final boolean isStrict;
  private int at;
  private int depth;

  /** A strict cursor takes only the strings of RFC 9535. */
  PathCursor(String text, boolean isStrict) {
    this.text = text;
    this.isStrict = isStrict;
  }

  boolean isAtEnd() {
    return at == text.length();
  }

  boolean isAt(String token) {
    return text.startsWith(token, at);
  }

  boolean take(String token) {
    boolean found = isAt(token);
    at += found ? token.length() : 0;
    return found;
  }

  Optional<String> take(Pattern token) {
    Matcher matcher = token.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    at = matcher.end();
    return Optional.of(matcher.group());
  }

  /** Passes the blanks before a token, but only if the token is there. */
  boolean takeAfterBlanks(String token) {
    int before = at;
    skipBlanks();
    at = isAt(token) ? at : before;
    return take(token);
  }

  void skipBlanks() {
    take(BLANKS);
  }

  void expect(String token) {
    skipBlanks();
    if (!take(token)) {
      throw lacks(token);
    }
  }

  /** Reads a part that may hold others of its kind. */
  <T> T nested(Supplier<T> part) {
    if (++depth > DEEPEST) {
      throw new IllegalArgumentException(
          "a path whose filters, parentheses and functions nest at most " + DEEPEST + " deep");
    }
    T read = part.get();
    depth--;
    return read;
  }

  /** The value of the string in single or double quotes that starts here, if one does. */
  Optional<String> takeString() {
    String quote = isAt("'") ? "'" : "\"";
    if (!take(quote)) {
      return Optional.empty();
    }
    StringBuilder value = new StringBuilder();
    while (!take(quote)) {
      if (isAtEnd() || (isStrict && text.charAt(at) < ' ')) {
        throw lacks("a closing quote");
      }
      value.append(take("\\") ? escape(quote) : String.valueOf(text.charAt(at++)));
    }
    return Optional.of(value.toString());
  }

  private String escape(String quote) {
    int letter = isAtEnd() ? -1 : LETTERS.indexOf(text.charAt(at));
    if (letter >= 0) {
      at++;
      return ESCAPED.substring(letter, letter + 1);
    } else if (isAt(quote) || (!isStrict && (isAt("'") || isAt("\"")))) {
      return String.valueOf(text.charAt(at++));
    }
    Optional<String> pair = take(PAIR);
    if (pair.isPresent()) {
      return unit(pair.get(), 1) + unit(pair.get(), 7);
    }
    // RFC 9535 has no half of a surrogate pair. A key may, and is then printed in lower case.
    return take(UNIT)
        .filter(
            hex ->
                !isStrict
                    || !Character.isSurrogate(unit(hex, 1).charAt(0))
                    || hex.equals(hex.toLowerCase(Locale.ROOT)))
        .map(hex -> unit(hex, 1))
        .orElseThrow(() -> lacks("a valid escape"));
  }

  private static String unit(String escape, int from) {
    return String.valueOf((char) HexFormat.fromHexDigits(escape, from, from + 4));
  }

  /** The failure to find something here. */
  IllegalArgumentException lacks(String what) {
    return new IllegalArgumentException(
        "a path such as cards[*].number or ['price [usd]'], but this one needs %s %s"
            .formatted(
                what,
                isAtEnd()
                    ? "at its end"
                    : "before \"" + StringUtils.abbreviate(text.substring(at), SHOWN) + "\""));
  }
}
