package io.docberg.source;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.commons.io.input.BoundedInputStream;

/** A range while a task reads it. */
public final class OpenRange implements Closeable {
  private final FileRange range;
  private final Storage storage;
  private final RangeInput input;
  private long length;

  /** Reads one stream of a range's decompressed bytes, which starts at an offset in the range. */
  @FunctionalInterface
  public interface PartReader {
    void read(InputStream part, long offset) throws IOException;
  }

  /** Prepares to read; {@code storedBytesRead} hears of each further run of stored bytes. */
  public OpenRange(FileRange range, Storage storage, LongConsumer storedBytesRead) {
    this.range = range;
    this.storage = storage;
    this.input = range.open(storage, storedBytesRead);
  }

  public FileRange range() {
    return range;
  }

  public Storage storage() {
    return storage;
  }

  /** Reads the decompressed bytes: one part, or one for each entry of a zip archive. */
  public void forEachPart(PartReader reader) throws IOException {
    for (Optional<InputStream> part = input.nextPart(); part.isPresent(); part = input.nextPart()) {
      BoundedInputStream counted =
          BoundedInputStream.builder().setInputStream(part.get()).setPropagateClose(false).get();
      reader.read(counted, length);
      length += counted.getCount() + part.get().transferTo(OutputStream.nullOutputStream());
    }
  }

  /** The decompressed bytes in the parts that have been read. */
  public long length() {
    return length;
  }

  /** Checks that the file is whole and unchanged, as far as this range can tell. */
  public ReadProof finish() throws IOException {
    return input.proof();
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
