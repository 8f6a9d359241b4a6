package io.docberg.json.shape;

import java.io.Serializable;
import java.security.SecureRandom;

/**
 * One run's row ids. A run's tables commit one by one, so a reader can meet those of two runs,
 * whose ids must not join. Each run therefore counts from a random start, which needs no agreement
 * with another that runs beside it. The ids stay below 2^53, up to which a double is exact.
 *
 * @param tasks how many tasks make rows; they and the cut values take ids in turn
 */
public record RowIds(long start, int tasks) implements Serializable {
  public static RowIds fresh(int tasks) {
    return new RowIds(new SecureRandom().nextLong(1L << 52), tasks);
  }

  long ofCutValue(long cutId) {
    return start + cutId * (tasks + 1);
  }

  long ofRow(int task, long row) {
    return ofCutValue(row) + task + 1;
  }
}
