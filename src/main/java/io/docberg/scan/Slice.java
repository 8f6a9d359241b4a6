package io.docberg.scan;

import java.io.Serializable;
import org.apache.iceberg.io.CloseableIterable;

/**
 * One task's share of some stored items. It gives the same items, in the same order, every time.
 */
@FunctionalInterface
public interface Slice<T> extends Serializable {
  CloseableIterable<T> open();

  /** Where an item lies among those of all slices. */
  static long position(int slice, long item) {
    return ((long) slice << 40) + item;
  }
}
