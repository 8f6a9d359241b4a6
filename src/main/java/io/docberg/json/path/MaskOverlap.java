package io.docberg.json.path;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Tells from the paths alone whether a mask reaches the place of a singular path. */
record MaskOverlap(List<PathSegment> mask, List<PathSegment> path, Set<List<Object>> tried) {
  static boolean exists(List<PathSegment> mask, List<PathSegment> path) {
    return new MaskOverlap(mask, path, new HashSet<>()).reaches(0, 0, true);
  }

  /**
   * Whether the rest of the mask reaches the rest of the path.
   *
   * @param isNamed whether the mask spelled out the step before
   */
  private boolean reaches(int segment, int step, boolean isNamed) {
    if (segment == mask.size()) {
      return true;
    }
    PathSegment next = mask.get(segment);
    if (step == path.size()) {
      return isNamed && !next.isDescendant();
    } else if (!tried.add(List.of(segment, step, isNamed))) {
      return false;
    } else if (next.isDescendant() && reaches(segment, step + 1, false)) {
      return true;
    }
    Selector target = path.get(step).selectors().get(0);
    for (Selector selector : next.selectors()) {
      boolean found;
      if (!(selector instanceof Selector.Name name)) {
        found =
            maySelect(selector, target)
                && reaches(
                    segment + 1,
                    step + 1,
                    selector instanceof Selector.Index
                        || (isNamed && target instanceof Selector.Index));
      } else if (target instanceof Selector.Name key) {
        found = sameKeys(name.name(), segment + 1, key.name(), step + 1);
      } else {
        found = reaches(segment, step + 1, isNamed);
      }
      if (found) {
        return true;
      }
    }
    return false;
  }

  /** Joins names with dots, on either side, until both spell one key. */
  private boolean sameKeys(String name, int segment, String key, int step) {
    String masked = MaskNames.fold(name);
    String wanted = MaskNames.fold(key);
    if (masked.equals(wanted)) {
      return reaches(segment, step, true);
    } else if (wanted.startsWith(masked + ".")) {
      return nameAt(mask, segment)
          .filter(more -> sameKeys(name + "." + more, segment + 1, key, step))
          .isPresent();
    }
    return masked.startsWith(wanted + ".")
        && nameAt(path, step)
            .filter(more -> sameKeys(name, segment, key + "." + more, step + 1))
            .isPresent();
  }

  private static Optional<String> nameAt(List<PathSegment> path, int index) {
    return index < path.size() ? path.get(index).name() : Optional.empty();
  }

  private static boolean maySelect(Selector selector, Selector target) {
    if (selector instanceof Selector.Index index) {
      return target instanceof Selector.Index other
          && (index.equals(other) || (index.index() < 0) != (other.index() < 0));
    } else if (selector instanceof Selector.ArraySlice slice) {
      return target instanceof Selector.Index index && mayInclude(slice, index.index());
    }
    return true;
  }

  /** Whatever counts from the end may be anywhere. */
  private static boolean mayInclude(Selector.ArraySlice slice, long index) {
    long start = Objects.requireNonNullElse(slice.start(), 0L);
    long end = Objects.requireNonNullElse(slice.end(), -1L);
    return index < 0
        || start < 0
        || slice.step() < 0
        || (slice.step() > 0
            && index >= start
            && (end < 0 || index < end)
            && (index - start) % slice.step() == 0);
  }
}
