package io.docberg.json.shape;

import io.docberg.json.JsonText;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.Selector;
import java.util.List;

/**
 * The paths of profiles, drift and flat tables, such as {@code $.items[*]["unit price"]}. They are
 * stored and compared as text, so each has just one spelling.
 */
final class ShapePaths {
  static final String ELEMENTS = "[*]";
  static final String ENTRIES = ".*";

  private ShapePaths() {}

  /** The steps of a path, each spelled as it is stored. */
  static List<String> steps(String path) {
    List<String> steps =
        JsonPath.parse(path).segments().stream()
            .map(segment -> step(segment.selectors().get(0)))
            .toList();
    if (!join(steps).equals(path)) {
      throw new IllegalArgumentException(path + " is no path of a flat table");
    }
    return steps;
  }

  /** Refuses a text that is no such path. */
  static String checked(String path) {
    return join(steps(path));
  }

  /** Whether a text is such a path. */
  static boolean isPath(String text) {
    try {
      steps(text);
      return true;
    } catch (IllegalArgumentException other) {
      return false;
    }
  }

  /** The path of the rows that hold a path's values. */
  static String table(String path) {
    List<String> steps = steps(path);
    return join(
        steps.subList(0, Math.max(steps.lastIndexOf(ELEMENTS), steps.lastIndexOf(ENTRIES)) + 1));
  }

  private static String step(Selector selector) {
    if (selector instanceof Selector.Name name) {
      byte[] quoted = JsonText.quote(name.name());
      return new Key(quoted, 0, quoted.length).step();
    }
    return selector instanceof Selector.Wildcard wildcard && wildcard.isDotted()
        ? ENTRIES
        : ELEMENTS;
  }

  private static String join(List<String> steps) {
    return "$" + String.join("", steps);
  }
}
