package io.docberg.json.path;

import java.io.Serializable;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Chooses among the members of an object or the elements of an array. */
public sealed interface Selector extends Serializable {
  record Name(String name) implements Selector {}

  /** A negative index counts from the end. */
  record Index(long index) implements Selector {}

  /**
   * All members or elements.
   *
   * @param isDotted whether it is written {@code .*}. That selects the same as {@code [*]}, but is
   *     how a profile tells a map from an array.
   */
  record Wildcard(boolean isDotted) implements Selector {}

  /** A bound that is left out is null. */
  record ArraySlice(@Nullable Long start, @Nullable Long end, long step) implements Selector {
    /** The indexes that it selects in an array of this size, in order. */
    public IntStream indexes(int size) {
      if (step == 0) {
        return IntStream.empty();
      }
      int lowest = step > 0 ? 0 : -1;
      int highest = size + lowest;
      long first = start == null ? (step > 0 ? lowest : highest) : bound(start, size, lowest);
      long stop = end == null ? (step > 0 ? highest : lowest) : bound(end, size, lowest);
      return LongStream.iterate(first, at -> step > 0 ? at < stop : at > stop, at -> at + step)
          .mapToInt(Math::toIntExact);
    }

    private static long bound(long index, int size, int lowest) {
      return Math.min(Math.max(index < 0 ? size + index : index, lowest), size + lowest);
    }
  }

  record Filter(Expression test) implements Selector {}
}
