package io.docberg.json.shape;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A path as a column's comment spells it, such as {@code $.items[*]["unit price"]}, read back. */
record JsonPath(List<String> steps) {
  static final String ELEMENTS = "[*]";
  static final String ENTRIES = ".*";

  private static final Pattern STEP =
      Pattern.compile("\\[\\*]|\\.\\*|\\.\\w++|\\[\"(?:[^\"\\\\]++|\\\\.)*+\"]");

  static Optional<JsonPath> parse(String text) {
    List<String> steps = new ArrayList<>();
    Matcher step = STEP.matcher(text);
    int at = 1;
    for (; at < text.length() && step.region(at, text.length()).lookingAt(); at = step.end()) {
      steps.add(step.group());
    }
    return Optional.of(new JsonPath(steps)).filter(path -> path.toString().equals(text));
  }

  static JsonPath of(String text) {
    return parse(text).orElseThrow(() -> new IllegalArgumentException(text + " is no JSON path"));
  }

  /** The path of the rows that hold this one's values. */
  JsonPath table() {
    int last = Math.max(steps.lastIndexOf(ELEMENTS), steps.lastIndexOf(ENTRIES));
    return new JsonPath(steps.subList(0, last + 1));
  }

  @Override
  public String toString() {
    return "$" + String.join("", steps);
  }
}
