package io.docberg.table.merge;

import io.docberg.spark.GroupingSorter;
import io.docberg.spark.Tasks;
import io.docberg.table.TableVersion;
import io.docberg.table.io.Change;
import io.docberg.table.merge.ContenderScan.NumberedFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Counts the rows that a merge would supersede, without writing a file. */
public final class MergeRehearsal {
  private static final byte[] NOTHING = new byte[0];

  private MergeRehearsal() {}

  /** Hands the rows of one task's input to a consumer, in source order. */
  @FunctionalInterface
  public interface Rows<I> extends Serializable {
    void read(I input, RowConsumer consumer) throws IOException;
  }

  /** Takes a row, which is valid only during the call. */
  @FunctionalInterface
  public interface RowConsumer {
    void accept(InternalRow row) throws IOException;
  }

  /** What the merge would count, with no change. The inputs are in source order. */
  public static <I> Merge.MergeOutcome run(
      SparkSession spark,
      MergeRule rule,
      Schema schema,
      Optional<TableVersion> base,
      List<I> inputs,
      Rows<I> rows) {
    List<NumberedFile> stored =
        base.map(TableVersion::files).orElse(List.of()).stream()
            .map(task -> new NumberedFile(0, task.file(), task))
            .toList();
    JavaRDD<byte[]> contenders =
        Tasks.distribute(spark, inputs)
            .flatMap(
                input -> {
                  RowKeys keys = new RowKeys(rule, schema);
                  int file = Contender.FIRST_INCOMING + TaskContext.getPartitionId();
                  // Only a buffer that can spill. Which of two equals wins changes no count.
                  GroupingSorter buffer = new GroupingSorter(Contender.TYPE);
                  rows.read(
                      input,
                      row -> {
                        byte[] packed = Contender.pack(keys, row, file, 0, NOTHING, NOTHING);
                        buffer.add(Contender.unpack(packed, Contender.TYPE.size()));
                      });
                  return IteratorUtils.transformedIterator(
                      buffer.grouped(), row -> ((UnsafeRow) row).copy().getBytes());
                });
    if (!stored.isEmpty()) {
      ContenderScan scan =
          new ContenderScan(
              base.orElseThrow().table(), schema, rule, false, Expressions.alwaysTrue());
      contenders = contenders.union(Merge.read(spark, scan, stored));
    }
    JavaRDD<byte[]> byKey =
        Merge.shuffle(contenders, spark.sparkContext().defaultParallelism()).values();
    return Merge.MergeOutcome.of(
        Change.NONE,
        Tasks.mapPartitions(
            byKey, packed -> new Contest().decide(packed), new Tasks.Watcher<>() {}));
  }
}
