package io.docberg.json.shape;

import java.io.Serializable;
import java.security.SecureRandom;

/**
 * One run's row ids. The first run counts from a random start, so that tables which were dropped
 * and made anew do not repeat their ids. Each later one starts above all that came before, after a
 * random gap that keeps it apart from a run beside it. A million runs stay below 2^53, up to which
 * a double is exact.
 *
 * @param tasks how many tasks make rows; they and the cut values take ids in turn
 */
public record RowIds(long start, int tasks) implements Serializable {
  /** Ids above the highest so far, which is 0 if there is none. */
  public static RowIds above(long highest, int tasks) {
    return new RowIds(
        highest + 1 + new SecureRandom().nextLong(highest == 0 ? 1L << 52 : 1L << 32), tasks);
  }

  long ofCutValue(long cutId) {
    return start + cutId * (tasks + 1);
  }

  long ofRow(int task, long row) {
    return ofCutValue(row) + task + 1;
  }
}
