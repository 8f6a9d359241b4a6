package io.docberg.table.io;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.Encoding;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a column of long texts. Each text is copied once, into the page that zstd reads, and
 * the compressing is done behind the task.
 */
final class WideColumn implements AutoCloseable {
  private static final int MOST_ROWS_A_PAGE = 20_000;

  /** Which rows are null is written before the texts, and takes at most four bits a row. */
  private static final int HEADROOM = MOST_ROWS_A_PAGE / 2 + 16;

  private static final int FIRST_CAPACITY = 4 * HEADROOM;

  private record Page(int rows, int rawBytes, BytesInput compressed) {}

  private final ColumnDescriptor column;
  private final int pageBytes;
  private final WorkBehind behind;
  private final Queue<ByteBuffer> free = new ConcurrentLinkedQueue<>();
  private final RunLengthBitPackingHybridEncoder presence =
      new RunLengthBitPackingHybridEncoder(1, 64, HEADROOM, HeapByteBufferAllocator.getInstance());
  private ByteBuffer page = newPage(FIRST_CAPACITY);
  private int rows;

  /** The bytes of the pages that are not yet in the file, as far as they are compressed. */
  private final AtomicLong held = new AtomicLong();

  // Only the work behind touches these.
  private final ZstdCompressCtx zstd = new ZstdCompressCtx();
  private final List<Page> finished = new ArrayList<>();
  private byte[] scratch = {};

  WideColumn(ColumnDescriptor column, ParquetSettings settings, WorkBehind behind) {
    this.column = column;
    this.pageBytes = settings.columns().getPageSizeThreshold();
    this.behind = behind;
    zstd.setLevel(settings.level());
  }

  private static ByteBuffer newPage(int capacity) {
    return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).position(HEADROOM);
  }

  void add(@Nullable UTF8String text) throws IOException {
    int bytes = text == null ? 0 : Integer.BYTES + text.numBytes();
    if (rows == MOST_ROWS_A_PAGE || page.position() - HEADROOM + bytes > pageBytes) {
      endPage();
    }
    if (page.remaining() < bytes) {
      int capacity =
          Math.max(
              page.position() + bytes, (int) Math.min(4L * page.capacity(), HEADROOM + pageBytes));
      page = newPage(capacity).put(page.flip().position(HEADROOM));
    }
    rows++;
    presence.writeInt(text == null ? 0 : 1);
    if (text != null) {
      text.writeTo(page.putInt(text.numBytes()));
    }
  }

  long bufferedBytes() {
    return held.get() + page.position() - HEADROOM;
  }

  /** Hands the rows since the last page over to be compressed. */
  void endPage() throws IOException {
    if (rows == 0) {
      return;
    }
    ByteBuffer full = page;
    int count = rows;
    byte[] levels = presence.toBytes().toByteArray();
    int start = HEADROOM - levels.length - Integer.BYTES;
    full.flip().position(start).putInt(start, levels.length).put(start + Integer.BYTES, levels);
    presence.reset();
    rows = 0;
    behind.add(() -> compress(full, count), full.capacity());
    page = Objects.requireNonNullElseGet(free.poll(), () -> newPage(FIRST_CAPACITY));
  }

  private void compress(ByteBuffer full, int count) {
    int length = full.remaining();
    int bound = Math.toIntExact(Zstd.compressBound(length));
    byte[] out = scratch.length < bound ? new byte[bound + (bound >> 6)] : scratch;
    int size = zstd.compressByteArray(out, 0, out.length, full.array(), full.position(), length);
    finished.add(new Page(count, length, BytesInput.from(Arrays.copyOf(out, size))));
    held.addAndGet(size);
    // The room for one giant text is not kept.
    if (length <= HEADROOM + pageBytes) {
      scratch = out;
      free.add(full.clear().position(HEADROOM));
    }
  }

  /** Behind the task, writes the pages that were ended before as the column of a row group. */
  @SuppressWarnings("deprecation") // Parquet's own writer names that encoding for absent levels.
  void writeTo(ParquetFileWriter file) throws IOException {
    file.startColumn(
        column, finished.stream().mapToLong(Page::rows).sum(), CompressionCodecName.ZSTD);
    for (Page done : finished) {
      file.writeDataPage(
          done.rows(),
          done.rawBytes(),
          done.compressed(),
          Statistics.noopStats(column.getPrimitiveType()),
          done.rows(),
          Encoding.BIT_PACKED,
          Encoding.RLE,
          Encoding.PLAIN);
      held.addAndGet(-done.compressed().size());
    }
    file.endColumn();
    finished.clear();
  }

  @Override
  public void close() {
    zstd.close();
  }
}
