package io.docberg.job.erase;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.table.rules.ErasedIds;
import java.io.Serializable;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * The ids whose rows go, in every table.
 *
 * @param found those that this run has found
 * @param earlier those that earlier runs erased, which may not have finished
 * @param hasNull whether a document without an id has matched, as only SQL can insert one
 */
record IdsToErase(Set<String> found, ErasedIds earlier, boolean hasNull) implements Serializable {
  /** For one thread. */
  Predicate<String> open() {
    Predicate<byte[]> erased = earlier.size() == 0 ? id -> false : earlier.open();
    return id -> found.contains(id) || erased.test(id.getBytes(UTF_8));
  }

  /** Tests rows that start with an id, in one thread. */
  Predicate<InternalRow> onRows() {
    Predicate<String> toErase = open();
    return row -> row.isNullAt(0) ? hasNull : toErase.test(row.getString(0));
  }
}
