package io.docberg.json.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.path.Selector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node in a tree of paths: the paths that go on from it, and where its value was last found. */
final class PathNode {
  /** The keys that objects here have had. */
  final KnownKey opening = new KnownKey(this);

  /** The number of the scan that last came here. */
  long scan;

  int start;
  int end;

  private Branch[] branches = {};
  private int size;
  private @Nullable PathNode otherElements;

  /** Has an index of -1 for a member. */
  private static final class Branch {
    final Selector step;
    final byte[] key;
    final int index;
    final PathNode node = new PathNode();

    Branch(Selector step) {
      this.step = step;
      this.key = (step instanceof Selector.Name member ? member.name() : "").getBytes(UTF_8);
      this.index = step instanceof Selector.Index element ? (int) element.index() : -1;
    }
  }

  /** How many nodes paths lead to or through from here, this one included, once all are added. */
  int size() {
    if (size == 0) {
      size = 1 + Stream.of(branches).mapToInt(branch -> branch.node.size()).sum();
    }
    return size;
  }

  /** The node that a path leads to from here, which is added if it is new. */
  PathNode add(List<Selector> path) {
    PathNode node = this;
    for (Selector step : path) {
      node = node.add(step);
    }
    return node;
  }

  private PathNode add(Selector step) {
    for (Branch branch : branches) {
      if (branch.step.equals(step)) {
        return branch.node;
      }
    }
    Branch branch = new Branch(step);
    branches = Arrays.copyOf(branches, branches.length + 1);
    branches[branches.length - 1] = branch;
    return branch.node;
  }

  /** Where a path goes by a key that has no escapes, given without its quotes. */
  PathNode member(byte[] in, int from, int to, PathNode otherwise) {
    for (Branch branch : branches) {
      if (branch.key.length == to - from
          && branch.index < 0
          && Arrays.equals(in, from, to, branch.key, 0, branch.key.length)) {
        return branch.node;
      }
    }
    return otherwise;
  }

  /** The elements that no path names share a node, and so its known keys. */
  PathNode element(int index) {
    if (otherElements == null) {
      otherElements = new PathNode();
    }
    return element(index, otherElements);
  }

  PathNode element(int index, PathNode otherwise) {
    for (Branch branch : branches) {
      if (branch.index == index) {
        return branch.node;
      }
    }
    return otherwise;
  }
}
