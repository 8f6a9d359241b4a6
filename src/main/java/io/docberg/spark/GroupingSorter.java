package io.docberg.spark;

import io.docberg.spark.version.MajorApi;
import io.docberg.spark.version.Scala;
import java.io.IOException;
import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter.PrefixComputer;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import scala.math.Ordering;

/**
 * Brings together, within one task, the rows whose first field, a binary key, is equal. It spills
 * to disk under Spark's memory manager. Neither the groups nor a group's rows have any order.
 */
public final class GroupingSorter {
  private final UnsafeExternalRowSorter sorter;

  public GroupingSorter(StructType schema) throws IOException {
    PrefixComputer.Prefix prefix = new PrefixComputer.Prefix();
    PrefixComputer byHash =
        new PrefixComputer() {
          @Override
          public Prefix computePrefix(InternalRow row) {
            prefix.value = XXH64.hashUTF8String(key(row), 0);
            return prefix;
          }
        };
    Ordering<InternalRow> byKey = (left, right) -> MajorApi.compareBytes(key(left), key(right));
    sorter =
        UnsafeExternalRowSorter.create(
            schema,
            byKey,
            PrefixComparators.LONG,
            byHash,
            TaskContext.get().taskMemoryManager().pageSizeBytes(),
            false);
  }

  public void add(UnsafeRow row) throws IOException {
    sorter.insertRow(row);
  }

  /** The rows, each valid until the next is taken. */
  public Iterator<InternalRow> grouped() throws IOException {
    return Scala.iterator(sorter.sort());
  }

  // Binary and string fields are laid out alike, and a string is read without a copy.
  private static UTF8String key(InternalRow row) {
    return row.getUTF8String(0);
  }
}
