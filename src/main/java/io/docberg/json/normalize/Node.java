package io.docberg.json.normalize;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The reference normalizer's tree. Unlike Jackson's own, it keeps the text of numbers. */
sealed interface Node {
  Literal NULL = new Literal("null");
  Literal TRUE = new Literal("true");
  Literal FALSE = new Literal("false");

  /** An object, whose map keeps the keys' order. */
  record Members(Map<String, Node> members) implements Node {}

  record Elements(List<Node> elements) implements Node {}

  record Text(String text) implements Node {}

  /** A number, {@code true}, {@code false} or {@code null}. */
  record Literal(String text) implements Node {
    private static final Pattern NUMBER =
        Pattern.compile("-?(?:0|[1-9][0-9]*)(?:\\.[0-9]+)?(?:[eE][-+]?[0-9]+)?");

    static boolean isNumber(String text) {
      return NUMBER.matcher(text).matches();
    }

    /** Whether text is one of the numbers that JSON lacks, which stay text. */
    static boolean isNotFinite(String text) {
      return text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
    }
  }
}
