package io.docberg.json.path;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * One step of a path.
 *
 * @param isDescendant whether the selectors also apply to all that lies below a value, as after
 *     {@code ..}
 */
public record PathSegment(boolean isDescendant, List<Selector> selectors) implements Serializable {
  static PathSegment child(Selector selector) {
    return new PathSegment(false, List.of(selector));
  }

  /** The key, if this is a step to one member of an object. */
  public Optional<String> name() {
    return isSingular() && selectors.get(0) instanceof Selector.Name name
        ? Optional.of(name.name())
        : Optional.empty();
  }

  /** Whether this is a step to every member or element. */
  public boolean isWildcard() {
    return !isDescendant && selectors.size() == 1 && selectors.get(0) instanceof Selector.Wildcard;
  }

  /** Whether this is a step to one member or one element. */
  public boolean isSingular() {
    return !isDescendant
        && selectors.size() == 1
        && (selectors.get(0) instanceof Selector.Name
            || selectors.get(0) instanceof Selector.Index);
  }
}
