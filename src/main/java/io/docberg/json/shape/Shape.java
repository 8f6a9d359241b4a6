package io.docberg.json.shape;

import io.docberg.text.ValueRange;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that was seen at one path of many documents, and below it. {@link ShapeScanner} fills shapes
 * in; merging them in any order gives the same counts and types.
 */
public final class Shape implements Serializable {
  private static final long serialVersionUID = 1L;

  /** An object with more distinct keys than this is taken for a map. */
  static final int MAX_FIELDS = 200;

  long nulls;
  long booleans;
  long numbers;
  long strings;
  long objects;
  long arrays;

  /** Objects and arrays at the depth limit, which are not looked into. */
  long opaque;

  /** Whether chunking cut one of the opaque values. */
  boolean opaqueIsCut;

  /** The size of each string and opaque value that chunking cut, by its id. */
  final Map<Long, Long> cutSizes = new HashMap<>();

  final ValueRange numberRange = new ValueRange().ruleOutDouble();
  final StringRange stringRange = new StringRange();

  /** The first value that is neither null nor looked into, as JSON, shortened. */
  @Nullable String example;

  /** The elements of the arrays here. */
  @Nullable Shape elements;

  /** The values of the objects here, once they are a map, but for those under known keys. */
  @Nullable Shape entries;

  /** Whether an earlier run made a column or table of this path or of one below it. */
  boolean known;

  final KeyMap<Shape> fields = new KeyMap<>();

  /** How many values were seen here, nulls included. At the root, the number of documents. */
  long count() {
    return nulls + booleans + numbers + strings + objects + arrays + opaque;
  }

  /** Adds another shape's observations, using up its parts, and returns this shape. */
  public Shape merge(Shape other) {
    nulls += other.nulls;
    booleans += other.booleans;
    numbers += other.numbers;
    strings += other.strings;
    objects += other.objects;
    arrays += other.arrays;
    opaque += other.opaque;
    opaqueIsCut |= other.opaqueIsCut;
    other.cutSizes.forEach((cutId, size) -> cutSizes.merge(cutId, size, Long::sum));
    numberRange.addAll(other.numberRange);
    stringRange.addAll(other.stringRange);
    example = example == null ? other.example : example;
    if (other.elements != null) {
      elements = elements == null ? other.elements : elements.merge(other.elements);
    }
    if (other.entries != null) {
      asMap().merge(other.entries);
    }
    other.fields.slots().forEach(field -> member(field.key).merge(field.value));
    return this;
  }

  /** The shape of the value under a key, made if it is new. */
  Shape member(Key key) {
    boolean full = entries != null || fields.size() >= MAX_FIELDS;
    return full && !fields.has(key) ? asMap() : fields.obtain(key, Shape::new);
  }

  /** Adds a path that has a column or a table already. Its keys never become those of a map. */
  void know(String path) {
    Shape shape = this;
    for (String step : ShapePaths.steps(path)) {
      shape =
          switch (step) {
            case ShapePaths.ELEMENTS -> shape.element();
            case ShapePaths.ENTRIES -> shape.asMap();
            default -> shape.fields.obtain(Key.ofStep(step), Shape::new);
          };
      shape.known = true;
    }
  }

  /** Whether an earlier run found objects or arrays here. */
  boolean hasKnownParts() {
    return Stream.concat(Stream.of(elements, entries), fields.values())
        .anyMatch(part -> part != null && part.known);
  }

  /** The shape of array elements, made if it is new. */
  Shape element() {
    if (elements == null) {
      elements = new Shape();
    }
    return elements;
  }

  /** The column type of each kind of value seen here. */
  Map<JsonType, ColumnType> types() {
    Map<JsonType, ColumnType> types = new EnumMap<>(JsonType.class);
    if (numbers > 0) {
      types.put(JsonType.NUMBER, ColumnType.ofNumbers(numberRange));
    }
    if (booleans > 0) {
      types.put(JsonType.BOOLEAN, ColumnType.BOOLEAN);
    }
    if (strings > 0) {
      types.put(JsonType.STRING, stringRange.type());
    }
    if (opaque > 0) {
      types.put(JsonType.JSON, ColumnType.STRING);
    }
    return types;
  }

  /** The type that a column must have for the values of its kind here: its own if that will do. */
  ColumnType typeOf(JsonType kind, ColumnType present) {
    if (kind == JsonType.NUMBER && numbers > 0) {
      return present.widenedFor(numberRange);
    }
    boolean holds = kind != JsonType.STRING || strings == 0 || present.equals(stringRange.type());
    return holds ? present : ColumnType.STRING;
  }

  /** The number of paths at and below this one. */
  int paths() {
    return 1
        + (elements == null ? 0 : elements.paths())
        + (entries == null ? 0 : entries.paths())
        + fields.values().mapToInt(Shape::paths).sum();
  }

  private Shape asMap() {
    if (entries == null) {
      Shape merged = new Shape();
      fields.values().filter(field -> !field.known).forEach(merged::merge);
      fields.removeIf(field -> !field.known);
      entries = merged;
    }
    return entries;
  }
}
