package io.docberg.json.shape;

import io.docberg.text.ValueRange;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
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

  /** The values of the objects here, once they are a map; {@link #fields} is then empty. */
  @Nullable Shape entries;

  private final Map<Key, Shape> fields = new HashMap<>();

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
    other.fields.forEach((key, field) -> member(key).merge(field));
    return this;
  }

  /** The shape of the value under a key, made if it is new. */
  Shape member(Key key) {
    if (entries != null) {
      return entries;
    }
    Shape field = fields.get(key);
    if (field == null) {
      if (fields.size() == MAX_FIELDS) {
        return asMap();
      }
      field = new Shape();
      fields.put(key.copy(), field);
    }
    return field;
  }

  /** The shape of array elements, made if it is new. */
  Shape element() {
    if (elements == null) {
      elements = new Shape();
    }
    return elements;
  }

  /** In the order of their keys, which does not depend on the order of the documents. */
  SortedMap<Key, Shape> fields() {
    return new TreeMap<>(fields);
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

  /** The number of paths at and below this one. */
  int paths() {
    return 1
        + (elements == null ? 0 : elements.paths())
        + (entries == null ? 0 : entries.paths())
        + fields.values().stream().mapToInt(Shape::paths).sum();
  }

  private Shape asMap() {
    if (entries == null) {
      Shape merged = new Shape();
      fields.values().forEach(merged::merge);
      fields.clear();
      entries = merged;
    }
    return entries;
  }
}
