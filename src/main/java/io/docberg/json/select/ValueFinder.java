package io.docberg.json.select;

import com.google.common.collect.Iterables;
import io.docberg.json.JsonText;
import io.docberg.json.path.JsonPath;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the values at one path of normalized documents. Immutable. */
public final class ValueFinder {
  /** What {@link #find} gives if a path that is not singular selects more than one value. */
  public static final int SEVERAL = -2;

  private final JsonPath path;

  /** Quoted; null unless all steps are names. */
  private final byte @Nullable [][] keys;

  private final byte @Nullable [] asOneKey;

  public ValueFinder(JsonPath path) {
    this.path = path;
    byte[][] names =
        path.segments().stream()
            .flatMap(segment -> segment.name().stream())
            .map(JsonText::quote)
            .toArray(byte[][]::new);
    this.keys = names.length == path.segments().size() ? names : null;
    this.asOneKey = path.asOneKey().map(JsonText::quote).orElse(null);
  }

  /**
   * Where the value at the path starts, or {@link JsonText#ABSENT} if it is missing or null. Where
   * no nested field matches, a top-level key with the dots in it does.
   */
  public int find(byte[] json, int length) {
    if (keys == null) {
      Set<Integer> starts = evaluator(json, length).distinct(path);
      return starts.size() > 1
          ? SEVERAL
          : JsonText.unlessNull(json, Iterables.getOnlyElement(starts, JsonText.ABSENT));
    }
    int at = 0;
    for (int index = 0; index < keys.length && at != JsonText.ABSENT; index++) {
      at = JsonText.member(json, at, length, keys[index]);
    }
    if (at == JsonText.ABSENT && asOneKey != null) {
      at = JsonText.member(json, 0, length, asOneKey);
    }
    return JsonText.unlessNull(json, at);
  }

  /** The starts of all selected values, nulls and repeats included, in the order of RFC 9535. */
  public int[] findAll(byte[] json, int length) {
    return evaluator(json, length).list(path);
  }

  private static PathEvaluator evaluator(byte[] json, int length) {
    return new PathEvaluator(json, length, PathEvaluator.Matching.EXACT);
  }
}
