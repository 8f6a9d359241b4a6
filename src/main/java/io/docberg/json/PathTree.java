package io.docberg.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place that some paths lead to or through, and where the last scan found its value. */
final class PathTree {
  /** The number of the scan that last came here. */
  long scan;

  int start;
  int end;

  private final PathStep step;
  private final byte[] key;
  private final int index;
  private PathTree[] children = {};

  PathTree() {
    this(new PathStep.Element(0));
  }

  private PathTree(PathStep step) {
    this.step = step;
    this.key = step instanceof PathStep.Member member ? member.key().getBytes(UTF_8) : new byte[0];
    this.index = step instanceof PathStep.Element element ? element.index() : -1;
  }

  /** The place that a path leads to from here, which is added if it is new. */
  PathTree add(List<PathStep> path) {
    PathTree place = this;
    for (PathStep next : path) {
      place = place.add(next);
    }
    return place;
  }

  private PathTree add(PathStep next) {
    for (PathTree child : children) {
      if (child.step.equals(next)) {
        return child;
      }
    }
    PathTree child = new PathTree(next);
    children = Arrays.copyOf(children, children.length + 1);
    children[children.length - 1] = child;
    return child;
  }

  /** The place under a key that has no escapes, given without its quotes. */
  @Nullable PathTree member(byte[] in, int from, int to) {
    for (PathTree child : children) {
      if (child.key.length == to - from
          && child.index < 0
          && Arrays.equals(in, from, to, child.key, 0, child.key.length)) {
        return child;
      }
    }
    return null;
  }

  @Nullable PathTree element(int position) {
    for (PathTree child : children) {
      if (child.index == position) {
        return child;
      }
    }
    return null;
  }
}
