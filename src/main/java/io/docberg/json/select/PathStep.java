package io.docberg.json.select;

import io.docberg.json.path.JsonPath;
import io.docberg.json.path.PathSegment;
import io.docberg.json.path.Selector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One step of a path into a document. */
public sealed interface PathStep extends Serializable {
  /** To the member of an object that has this key. */
  record Member(String key) implements PathStep {}

  /** To an element of an array, counted from 0. */
  record Element(int index) implements PathStep {}

  /** The steps of a path that has only keys, and indexes from 0. */
  static Optional<List<PathStep>> of(JsonPath path) {
    List<PathStep> steps = new ArrayList<>();
    for (PathSegment segment : path.segments()) {
      Selector selector = segment.selectors().get(0);
      if (selector instanceof Selector.Name name) {
        steps.add(new Member(name.name()));
      } else if (selector instanceof Selector.Index element
          && element.index() >= 0
          && element.index() <= Integer.MAX_VALUE) {
        steps.add(new Element((int) element.index()));
      }
    }
    return path.isSingular() && steps.size() == path.segments().size()
        ? Optional.of(steps)
        : Optional.empty();
  }
}
