package io.docberg.table.io;

import io.docberg.error.DocbergException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Writes rows to data files within a task. The files belong to no table until they are committed,
 * and closing the writer before {@link #finish} deletes them.
 */
public final class TableWriter implements Closeable {
  private final DataFileFactory factory;
  private final RollingWriter files;
  private final @Nullable PartitionRouter router;
  private final @Nullable WriteBehind behind;
  private final Roaring64NavigableMap withdrawn = new Roaring64NavigableMap();
  private long rows;
  private boolean finished;

  public TableWriter(DataFileFactory factory) throws IOException {
    this(factory, false);
  }

  /** A writer that may use a thread of its own, for a task that has a core to spare. */
  public TableWriter(DataFileFactory factory, boolean spareCore) throws IOException {
    this.factory = factory;
    this.files = new RollingWriter(factory);
    this.router = factory.spec().isPartitioned() ? new PartitionRouter(factory, files) : null;
    this.behind =
        spareCore && router == null && WriteBehind.suits(factory.schema())
            ? new WriteBehind(files, factory.schema())
            : null;
  }

  /** Writes a row of the factory's schema. The caller may reuse the row and its buffers. */
  public void write(InternalRow row) throws IOException {
    rows++;
    if (router != null) {
      router.write(row);
    } else if (behind != null) {
      behind.write(row);
    } else {
      files.write(row);
    }
  }

  /** Takes back the last rows that were written. */
  public void withdraw(long count) {
    if (count == 0) {
      return;
    }
    if (router != null) {
      throw DocbergException.data(
          "Cannot take a broken record's rows back from a partitioned table. Mend the record, or"
              + " write to a table without partitions.");
    }
    withdrawn.addRange(rows - count, rows);
  }

  /** The files, in the order of their rows where the factory has no partitions. */
  public List<DataFile> finish() throws IOException {
    if (router != null) {
      router.drain();
    } else if (behind != null) {
      behind.drain();
    }
    List<DataFile> kept = new ArrayList<>();
    long first = 0;
    for (DataFile file : files.takeFiles()) {
      long gone = withdrawn.rankLong(first + file.recordCount() - 1) - withdrawnBefore(first);
      if (gone == 0) {
        kept.add(file);
      } else {
        if (gone < file.recordCount()) {
          kept.addAll(copyRemainingRows(file, first));
        }
        factory.table().io().deleteFile(file.location());
      }
      first += file.recordCount();
    }
    finished = true;
    return kept;
  }

  @Override
  public void close() throws IOException {
    if (behind != null) {
      behind.close();
    }
    if (!finished) {
      files.abort();
    }
  }

  private long withdrawnBefore(long row) {
    return row == 0 ? 0 : withdrawn.rankLong(row - 1);
  }

  private List<DataFile> copyRemainingRows(DataFile file, long first) throws IOException {
    TableReader reader = new TableReader(factory.table(), factory.schema());
    try (CloseableIterable<InternalRow> written = reader.readWritten(file)) {
      long number = first;
      for (InternalRow row : written) {
        if (!withdrawn.contains(number++)) {
          files.write(row);
        }
      }
    }
    return files.takeFiles();
  }
}
