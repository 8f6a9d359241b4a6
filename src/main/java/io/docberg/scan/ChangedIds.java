package io.docberg.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.docberg.scan.FileDifference.ChangedDeletes;
import io.docberg.scan.IdSet.IdBounds;
import io.docberg.spark.Tasks;
import io.docberg.table.io.TableReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Finds the ids of the rows that a {@link FileDifference} adds or takes away. It reads only the
 * ids, unless files both came and went: those may hold the same rows, which {@link RowComparison}
 * tells.
 */
public final class ChangedIds {
  /** One task's findings. */
  private static final class Gathered implements Serializable {
    private static final long serialVersionUID = 1L;

    private long[] hashes = new long[0];
    private int count;

    /** As UTF-8, in whose order Iceberg keeps bounds; null ids leave none. */
    private final List<byte[]> extremes = new ArrayList<>();

    private boolean hasNull;

    void add(InternalRow row) {
      hashes = Longs.ensureCapacity(hashes, count + 1, count / 2);
      hashes[count++] = IdSet.hash(row);
      if (row.isNullAt(0)) {
        hasNull = true;
        return;
      }
      byte[] id = row.getUTF8String(0).getBytes();
      if (extremes.isEmpty()) {
        extremes.addAll(List.of(id.clone(), id.clone()));
      } else if (Arrays.compareUnsigned(id, extremes.get(0)) < 0) {
        extremes.set(0, id.clone());
      } else if (Arrays.compareUnsigned(id, extremes.get(1)) > 0) {
        extremes.set(1, id.clone());
      }
    }
  }

  /** Ends a stage as soon as its tasks have found more ids than a set takes. */
  private static final class TooManyIds extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final SparkSession spark;
  private final Table table;
  private final Schema columns;
  private long found;

  private ChangedIds(SparkSession spark, Table table, Schema columns) {
    this.spark = spark;
    this.table = table;
    this.columns = columns;
  }

  /**
   * Gives nothing if they are over {@link IdSet#LIMIT}.
   *
   * @param columns those in which a row can differ, the id first
   */
  public static Optional<IdSet> find(
      SparkSession spark, FileDifference difference, Table table, Schema columns) {
    try {
      return Optional.of(new ChangedIds(spark, table, columns).find(difference));
    } catch (TooManyIds e) {
      return Optional.empty();
    }
  }

  private IdSet find(FileDifference difference) {
    boolean compares = !difference.removed().isEmpty() && !difference.added().isEmpty();
    List<FileScanTask> whole =
        compares
            ? List.of()
            : Stream.concat(difference.removed().stream(), difference.added().stream()).toList();
    List<Gathered> gathered = gather(whole, difference.changedDeletes());
    List<long[]> unequal =
        compares
            ? new RowComparison(spark, table, columns)
                .run(difference, counting(hashes -> hashes.length))
            : List.of();
    long[] hashes =
        LongStream.concat(
                gathered.stream().flatMapToLong(task -> Arrays.stream(task.hashes, 0, task.count)),
                unequal.stream().flatMapToLong(Arrays::stream))
            .toArray();
    List<String> extremes =
        gathered.stream()
            .flatMap(task -> task.extremes.stream())
            .sorted(Arrays::compareUnsigned)
            .map(id -> new String(id, UTF_8))
            .toList();
    boolean bounded =
        !compares && !extremes.isEmpty() && gathered.stream().noneMatch(task -> task.hasNull);
    return new IdSet(
        spark,
        hashes,
        bounded
            ? Optional.of(new IdBounds(extremes.get(0), extremes.get(extremes.size() - 1)))
            : Optional.empty());
  }

  private List<Gathered> gather(List<FileScanTask> whole, List<ChangedDeletes> changedDeletes) {
    Schema id = new Schema(columns.columns().get(0));
    TableReader ids = new TableReader(table, id);
    List<Tasks.Work<Gathered, Gathered>> readings = new ArrayList<>();
    changedDeletes.forEach(file -> readings.add(into -> addChangedDeletes(file, ids, into)));
    TableSlices.of(spark, table, TableSlices.pieces(table, whole), id)
        .forEach(slice -> readings.add(into -> addAll(slice, into)));
    return Tasks.map(
        spark, readings, reading -> reading.run(new Gathered()), counting(task -> task.count));
  }

  private static Gathered addAll(Slice<InternalRow> slice, Gathered into) throws IOException {
    TableReader.forEach(slice.open(), (row, index) -> into.add(row));
    return into;
  }

  /** The rows that were deleted and, after a rollback, those that are back. */
  private static Gathered addChangedDeletes(ChangedDeletes file, TableReader ids, Gathered into)
      throws IOException {
    Roaring64NavigableMap changed = ids.deletedPositions(file.before());
    changed.xor(ids.deletedPositions(file.after()));
    TableReader.forEach(
        ids.readWritten(file.after().file()),
        (row, position) -> {
          if (changed.contains(position)) {
            into.add(row);
          }
        });
    return into;
  }

  private <O> Tasks.Watcher<O> counting(ToIntFunction<O> ids) {
    return new Tasks.Watcher<>() {
      @Override
      public void taskEnded(int index, O result) {
        found += ids.applyAsInt(result);
        if (found > IdSet.LIMIT) {
          throw new TooManyIds();
        }
      }
    };
  }
}
