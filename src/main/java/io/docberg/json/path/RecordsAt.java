package io.docberg.json.path;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The spellings of the path of the arrays whose elements are a file's records. */
public final class RecordsAt {
  private static final Pattern NOT_A_POINTER =
      Pattern.compile("(?is)(?:.*\\[.*|[^/]*\\.[^/]*|`.*|doc:.+|\\*)");

  private RecordsAt() {}

  /** Gives a JSON Pointer its first slash. The empty one is the whole file. */
  static String withFirstSlash(String text) {
    if (text.isEmpty()) {
      return "$";
    }
    return text.startsWith("/")
            || PathParser.isRooted(text)
            || NOT_A_POINTER.matcher(text).matches()
        ? text
        : "/" + text;
  }

  /** The steps to the arrays: wildcards, and names, of which a number is also an index. */
  public static List<PathSegment> steps(JsonPath recordsAt) {
    return withoutLastWildcard(recordsAt.segments());
  }

  static List<PathSegment> parse(String text) {
    if (text.startsWith("/")) {
      return Stream.of(text.split("/", -1))
          .skip(1)
          .map(
              token ->
                  PathSegment.child(new Selector.Name(token.replace("~1", "/").replace("~0", "~"))))
          .toList();
    }
    List<PathSegment> path = PathParser.parse(text).stream().map(RecordsAt::streamable).toList();
    List<PathSegment> steps = withoutLastWildcard(path);
    // The last wildcard, which stands for the records, is left out unless another would pass for
    // it.
    return withoutLastWildcard(steps).equals(steps) ? steps : path;
  }

  private static List<PathSegment> withoutLastWildcard(List<PathSegment> path) {
    return !path.isEmpty() && path.get(path.size() - 1).isWildcard()
        ? path.subList(0, path.size() - 1)
        : path;
  }

  private static PathSegment streamable(PathSegment segment) {
    if (segment.isWildcard() || segment.name().isPresent()) {
      return segment;
    } else if (segment.isSingular()
        && segment.selectors().get(0) instanceof Selector.Index index
        && index.index() >= 0) {
      return PathSegment.child(new Selector.Name(Long.toString(index.index())));
    }
    throw new IllegalArgumentException(
        "a path of names, indexes from 0 and *, such as data.items or pages[*].items, since the file is read as a stream");
  }
}
