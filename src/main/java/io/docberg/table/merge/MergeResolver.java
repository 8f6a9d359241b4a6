package io.docberg.table.merge;

import io.docberg.spark.GroupingSorter;
import io.docberg.spark.Tasks;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.io.TableWriter;
import io.docberg.table.io.WaitingRows;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Decides, within one task, which row stays for each key. */
final class MergeResolver {
  /**
   * What a task decided.
   *
   * @param losers the positions of the rows that go, by file number
   * @param matchedFiles the stored files that have the key of an incoming row
   * @param ranked whether any incoming row had a rank
   * @param written with {@code waiting}, the winners, where they were carried here to be written
   */
  record Resolution(
      Map<Integer, Roaring64NavigableMap> losers,
      Set<Integer> matchedFiles,
      long superseded,
      long deleted,
      boolean ranked,
      List<WaitingRows> waiting,
      List<DataFile> written)
      implements Serializable {}

  private final Set<Integer> matchedFiles = new HashSet<>();
  private final Map<Integer, Roaring64NavigableMap> losers = new HashMap<>();
  private final List<long[]> storedPlaces = new ArrayList<>();
  private final BestCandidates stored = new BestCandidates(loser -> {});
  private final BestCandidates incoming = new BestCandidates(this::supersede);
  private long superseded;
  private long deleted;
  private long liveStored;
  private boolean ranked;

  /** Decides among rows that stay in their files. */
  Resolution decide(Iterator<byte[]> packed) throws IOException {
    run(packed, (winner, replaced) -> {});
    return new Resolution(losers, matchedFiles, superseded, deleted, ranked, List.of(), List.of());
  }

  /** Decides among rows that were carried here, and writes the incoming winners. */
  Resolution decideAndWrite(Iterator<byte[]> packed, DataFileFactory factory) throws IOException {
    StructType type = SparkSchemaUtil.convert(factory.schema());
    try (TableWriter writer = new TableWriter(factory, false, TaskContext.get().numPartitions())) {
      run(packed, (winner, replaced) -> writer.write(complete(winner, replaced, type)));
      return new Resolution(
          losers, matchedFiles, superseded, deleted, ranked, writer.handOver(), writer.finish());
    }
  }

  private interface Winners {
    void accept(MergeCandidate winner, @Nullable MergeCandidate replaced) throws IOException;
  }

  private void run(Iterator<byte[]> packed, Winners winners) throws IOException {
    GroupingSorter sorter = new GroupingSorter(MergeCandidate.TYPE);
    while (packed.hasNext()) {
      sorter.add(MergeCandidate.unpack(packed.next(), MergeCandidate.TYPE.size()));
    }
    byte[] key = null;
    for (Iterator<InternalRow> rows = sorter.grouped(); rows.hasNext(); ) {
      Tasks.stopIfCancelled();
      MergeCandidate next = new MergeCandidate(rows.next().copy());
      if (!Arrays.equals(key, next.key())) {
        closeKey(winners);
        key = next.key();
      }
      add(next);
    }
    closeKey(winners);
  }

  private void add(MergeCandidate next) {
    if (next.file() < MergeCandidate.FIRST_INCOMING) {
      storedPlaces.add(new long[] {next.file(), next.position()});
      liveStored += next.isLive() ? 1 : 0;
      stored.add(next);
    } else {
      ranked |= next.rank().length > 0;
      incoming.add(next);
    }
  }

  private void closeKey(Winners winners) throws IOException {
    boolean asNumbers =
        stored.count() + incoming.count() > 1
            && stored.allSpellNumbers()
            && incoming.allSpellNumbers();
    MergeCandidate bestStored = stored.close(asNumbers);
    MergeCandidate bestIncoming = incoming.close(asNumbers);
    if (bestIncoming != null) {
      storedPlaces.forEach(place -> matchedFiles.add((int) place[0]));
    }
    if (bestIncoming != null && bestStored != null && bestStored.beats(bestIncoming, asNumbers)) {
      supersede(bestIncoming);
    } else if (bestIncoming != null) {
      storedPlaces.forEach(place -> lose((int) place[0], place[1]));
      deleted += liveStored;
      winners.accept(bestIncoming, bestStored);
    }
    liveStored = 0;
    storedPlaces.clear();
  }

  private void supersede(MergeCandidate loser) {
    superseded++;
    lose(loser.file(), loser.position());
  }

  private void lose(int file, long position) {
    losers.computeIfAbsent(file, number -> new Roaring64NavigableMap()).addLong(position);
  }

  /** The winner's row, with the stored values of the columns that its record lacks. */
  private static InternalRow complete(
      MergeCandidate winner, @Nullable MergeCandidate stored, StructType type) {
    InternalRow row = winner.row(type.size());
    BitSet absent = winner.absent();
    if (stored == null || absent.isEmpty()) {
      return row;
    }
    InternalRow old = stored.row(type.size());
    Object[] values = new Object[type.size()];
    for (int column = 0; column < values.length; column++) {
      values[column] = (absent.get(column) ? old : row).get(column, type.apply(column).dataType());
    }
    return new GenericInternalRow(values);
  }
}
