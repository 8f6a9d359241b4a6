package io.docberg.json.shape;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one path holds.
 *
 * @param path such as {@code $.items[*].sku}; {@code .*} stands for the keys of a map
 * @param step the path's last step alone
 * @param types how many values there are of each type, named as flattening would type them
 * @param filled how many values are not null
 * @param places how many values there could be: one in each enclosing object, or every element
 * @param example a value, as JSON, shortened
 */
public record PathProfile(
    String path,
    int depth,
    String step,
    Map<String, Long> types,
    long filled,
    long places,
    Optional<String> example) {

  /** Every path of a shape, each before those below it. */
  public static List<PathProfile> of(Shape root) {
    List<PathProfile> profiles = new ArrayList<>();
    collect(root, "", 0, "$", root.count(), profiles);
    return profiles;
  }

  private static void collect(
      Shape shape, String parent, int depth, String step, long places, List<PathProfile> profiles) {
    String path = parent + step;
    long filled = shape.count() - shape.nulls;
    profiles.add(
        new PathProfile(
            path, depth, step, types(shape), filled, places, Optional.ofNullable(shape.example)));
    shape
        .fields
        .sorted()
        .forEach(
            (key, field) -> collect(field, path, depth + 1, key.step(), shape.objects, profiles));
    if (shape.entries != null) {
      collect(shape.entries, path, depth + 1, ShapePaths.ENTRIES, shape.entries.count(), profiles);
    }
    if (shape.elements != null) {
      collect(
          shape.elements, path, depth + 1, ShapePaths.ELEMENTS, shape.elements.count(), profiles);
    }
  }

  private static Map<String, Long> types(Shape shape) {
    ColumnType number = ColumnType.ofNumbers(shape.numberRange);
    Map<String, Long> types = new LinkedHashMap<>();
    types.put(shape.entries == null ? "object" : "map", shape.objects);
    types.put("array", shape.arrays);
    types.put("json", shape.opaque);
    types.put(number.equals(ColumnType.STRING) ? "number" : number.label(), shape.numbers);
    types.put("boolean", shape.booleans);
    types.put(shape.stringRange.type().label(), shape.strings);
    types.put("null", shape.nulls);
    types.values().removeIf(count -> count == 0);
    return types;
  }
}
