package io.docberg.table;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * The counts of a task, of a step on the driver or of a whole load, which is their sum. A count may
 * also be kept by a name, such as a column's. Not for two threads.
 */
@SuppressWarnings(
    "EnumOrdinal") // The array is never stored, and a task adds to it for each record.
public final class Counts implements Serializable {
  private static final long serialVersionUID = 1L;

  private final long[] totals = new long[Count.values().length];
  private final Map<Count, Map<String, Long>> named = new EnumMap<>(Count.class);

  public long get(Count count) {
    return totals[count.ordinal()];
  }

  /** In the order of the names. */
  public Map<String, Long> byName(Count count) {
    return Collections.unmodifiableMap(named.getOrDefault(count, Map.of()));
  }

  public Counts add(Count count, long amount) {
    totals[count.ordinal()] += amount;
    return this;
  }

  public void add(Count count, String name, long amount) {
    named.computeIfAbsent(count, any -> new TreeMap<>()).merge(name, amount, Long::sum);
  }

  public Counts add(Counts others) {
    Arrays.setAll(totals, index -> totals[index] + others.totals[index]);
    others.named.forEach(
        (count, byName) -> byName.forEach((name, amount) -> add(count, name, amount)));
    return this;
  }
}
