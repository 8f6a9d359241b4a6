package io.docberg.table.rules;

import static io.docberg.error.Message.option;

import io.docberg.error.Message;
import io.docberg.json.path.JsonPath;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.collections4.ListUtils;

/**
 * The fields that must not reach a table as they are.
 *
 * @param keyCheck the {@link HashKey#check} of the hashed ones, or empty if there are none
 */
public record Masks(List<JsonPath> dropped, List<JsonPath> hashed, String keyCheck)
    implements Serializable {
  public static final Masks NONE = new Masks(List.of(), List.of(), "");

  /** Their order means nothing, so equal masks get the same one. */
  public Masks {
    dropped = sorted(dropped);
    hashed = sorted(hashed);
    keyCheck = hashed.isEmpty() ? "" : keyCheck;
  }

  public boolean isEmpty() {
    return dropped.isEmpty() && hashed.isEmpty();
  }

  /** The dropped ones, and then the hashed ones. */
  public List<JsonPath> all() {
    return ListUtils.union(dropped, hashed);
  }

  /** The first that would take away or change the value at a path. */
  public Optional<JsonPath> over(JsonPath singular) {
    return all().stream().filter(mask -> mask.masks(singular)).findFirst();
  }

  /** A mask as the user gives it. */
  public Message.Mention asOption(JsonPath mask) {
    return option(dropped.contains(mask) ? "drop-fields" : "hash-fields", mask);
  }

  /** These and some others, under the key of these if they have one. */
  Masks and(Masks others) {
    return new Masks(
        ListUtils.union(dropped, others.dropped),
        ListUtils.union(hashed, others.hashed),
        hashed.isEmpty() ? others.keyCheck : keyCheck);
  }

  Masks without(Masks others) {
    return new Masks(
        ListUtils.subtract(dropped, others.dropped),
        ListUtils.subtract(hashed, others.hashed),
        keyCheck);
  }

  private static List<JsonPath> sorted(List<JsonPath> paths) {
    return paths.stream().distinct().sorted(Comparator.comparing(JsonPath::toString)).toList();
  }
}
