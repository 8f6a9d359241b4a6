package io.docberg.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the values at several paths of a normalized document. It checks nothing, enters only what a
 * path leads into, and stops at the last value that is wanted. Not for two threads.
 */
public final class PathFinder {
  private static final int DONE = -1;

  private final Place root = new Place();
  private final Place elsewhere = new Place();
  private final Place[] ends;
  private final int wanted;
  private long scan;
  private int missing;

  public PathFinder(List<List<PathStep>> paths) {
    this.ends =
        paths.stream()
            .map(path -> root.add(path.stream().map(PathFinder::spelled).toList()))
            .toArray(Place[]::new);
    this.wanted =
        (int)
            paths.stream()
                .flatMap(
                    path ->
                        IntStream.rangeClosed(1, path.size())
                            .mapToObj(steps -> path.subList(0, steps)))
                .distinct()
                .count();
  }

  public void find(byte[] json, int length) {
    scan++;
    missing = wanted;
    if (missing > 0) {
      enter(json, 0, length, root);
    }
  }

  /**
   * Where the value at a path starts, or {@link JsonText#ABSENT} if there is none or it is null.
   */
  public int start(byte[] json, int path) {
    return FieldPath.unlessNull(json, ends[path].scan == scan ? ends[path].start : JsonText.ABSENT);
  }

  /** Gives the index after a value, or DONE once every place has been seen. */
  private int enter(byte[] json, int start, int length, Place place) {
    boolean isObject = json[start] == '{';
    if (!isObject && json[start] != '[') {
      return JsonText.valueEnd(json, start, length);
    }
    int at = start + 1;
    for (int index = 0; json[at] != '}' && json[at] != ']'; index++) {
      int value = isObject ? JsonText.stringEnd(json, at) + 1 : at;
      Place next =
          isObject
              ? place.member(json, at + 1, value - 2, elsewhere)
              : place.element(index, elsewhere);
      if (next == elsewhere) {
        at = JsonText.valueEnd(json, value, length);
      } else {
        next.scan = scan;
        next.start = value;
        at = --missing == 0 ? DONE : enter(json, value, length, next);
        if (at == DONE) {
          return DONE;
        }
      }
      at += json[at] == ',' ? 1 : 0;
    }
    return at + 1;
  }

  /** A step with its key escaped as normalized JSON has it. */
  static PathStep spelled(PathStep step) {
    if (!(step instanceof PathStep.Member member)) {
      return step;
    }
    byte[] quoted = JsonText.quote(member.key());
    return new PathStep.Member(new String(quoted, 1, quoted.length - 2, UTF_8));
  }
}
