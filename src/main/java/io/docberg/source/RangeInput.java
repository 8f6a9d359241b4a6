package io.docberg.source;

import io.docberg.error.DocbergException;
import io.docberg.source.gzip.GzipStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The decompressed bytes of a range, as one part, or as one for each data entry of a zip archive.
 *
 * <p>A damaged or changed file fails with a {@link DocbergException}; an IOException is storage's.
 */
public final class RangeInput implements Closeable {
  private static final int SMALLEST_BUFFER = 512;
  private static final int LARGEST_BUFFER = 128 << 10;

  private final Storage storage;
  private final FileRange range;
  private final LongConsumer storedBytesRead;
  private @Nullable StoredBytes stored;
  private @Nullable ZipEntries entries;
  private @Nullable Part part;
  private Codec codec = Codec.NONE;
  private boolean finished;
  private long reported;
  private volatile ReadProof proof = ReadProof.NONE;

  RangeInput(Storage storage, FileRange range, LongConsumer storedBytesRead) {
    this.storage = storage;
    this.range = range;
    this.storedBytesRead = storedBytesRead;
  }

  /**
   * The next part, which need not be closed. Whatever is unread of the part before is skipped, so
   * that its checksum is still compared.
   */
  public Optional<InputStream> nextPart() throws IOException {
    if (finished) {
      return Optional.empty();
    }
    if (part != null) {
      part.skipRest();
      part.content.close();
      part = null;
    }
    boolean isFirstPart = stored == null;
    if (stored == null) {
      stored = StoredBytes.open(storage, range.file(), firstStoredByte());
      codec =
          switch (range.extent().kind()) {
            case WHOLE_FILE -> stored.detectCodec(range.format());
            case PLAIN_RANGE -> Codec.NONE;
            case GZIP_RANGE -> Codec.GZIP;
          };
    }
    Optional<InputStream> content = Optional.empty();
    try {
      if (codec == Codec.ZIP) {
        content = openEntry(stored);
      } else if (isFirstPart) {
        content = Optional.of(openExtent(stored));
      }
    } catch (IOException failure) {
      throw stored.explain(codec, failure);
    }
    if (content.isEmpty()) {
      finish();
      return Optional.empty();
    }
    boolean ahead = range.hasSpareCore() && codec != Codec.NONE;
    part = new Part(ahead ? ReadAhead.start(content.get()) : content.get(), stored);
    return Optional.of(part);
  }

  /**
   * Reads whatever is left, checks that the file is still the one that was listed, and returns what
   * {@link ReadPlan#verify} needs. A columnar range, which a library reads by position, is only
   * checked.
   */
  public ReadProof proof() throws IOException {
    if (stored == null && range.format().isColumnar()) {
      finish();
    }
    while (!finished) {
      nextPart();
    }
    return proof;
  }

  private long firstStoredByte() {
    Extent extent = range.extent();
    return extent.kind() == Extent.ExtentKind.GZIP_RANGE
        ? extent.inflateFrom().bit() / 8
        : extent.start();
  }

  private InputStream openExtent(StoredBytes bytes) throws IOException {
    Extent extent = range.extent();
    return switch (extent.kind()) {
      case WHOLE_FILE -> codec.decode(bytes, bufferSize());
      case PLAIN_RANGE -> {
        bytes.stopAt(extent.end());
        yield new RecordRange(bytes, () -> bytes.stopAt(Long.MAX_VALUE), range.isFirst());
      }
      case GZIP_RANGE -> openGzipRange(bytes, extent);
    };
  }

  private InputStream openGzipRange(StoredBytes bytes, Extent extent) throws IOException {
    GzipStream text = new GzipStream(bytes, bufferSize(), extent.inflateFrom());
    text.stopAt(extent.start());
    text.discard();
    // Only a stream without a stop insists on a trailer.
    text.stopAt(extent.end() < range.file().size() ? extent.end() : Long.MAX_VALUE);
    Runnable liftEnd =
        () -> {
          proof = new ReadProof(text.checksums());
          text.stopAt(Long.MAX_VALUE);
        };
    return new RecordRange(text, liftEnd, range.isFirst());
  }

  /** An entry may be compressed itself, as in a zip of {@code .json.gz} files. */
  private Optional<InputStream> openEntry(StoredBytes bytes) throws IOException {
    if (entries == null) {
      entries = new ZipEntries(bytes, bufferSize());
    }
    Optional<InputStream> entry = entries.next();
    if (entry.isEmpty()) {
      return entry;
    }
    PushbackInputStream content = new PushbackInputStream(entry.get(), Codec.HEAD_LENGTH);
    return Optional.of(Codec.detect(content, range.format()).decode(content, bufferSize()));
  }

  private int bufferSize() {
    return range.file().isStandardInput()
        ? LARGEST_BUFFER
        : (int) Math.max(SMALLEST_BUFFER, Math.min(LARGEST_BUFFER, range.length()));
  }

  private void finish() throws IOException {
    finished = true;
    range.file().requireUnchanged(storage);
    report(range.start() + range.length());
  }

  /** Counts only the range's own range, so that all ranges add up to the files' sizes. */
  private void report(long position) {
    long own = position - range.start();
    long read = range.file().isStandardInput() ? own : Math.min(own, range.length());
    if (read > reported) {
      storedBytesRead.accept(read - reported);
      reported = read;
    }
  }

  @Override
  public void close() throws IOException {
    // In this order, from the outermost stream in, and each even if another fails.
    IOUtils.close(part == null ? null : part.content, entries, stored);
  }

  /** A part as its reader sees it: with progress, explained failures and no closing. */
  private final class Part extends BulkInputStream {
    private final InputStream content;
    private final StoredBytes bytes;
    private boolean ended;

    Part(InputStream content, StoredBytes bytes) {
      this.content = content;
      this.bytes = bytes;
    }

    @Override
    int readSome(byte[] into, int offset, int length) throws IOException {
      int count;
      try {
        count = ended ? -1 : content.read(into, offset, length);
      } catch (IOException failure) {
        throw bytes.explain(codec, failure);
      }
      ended = count < 0;
      report(bytes.position());
      return count;
    }

    void skipRest() throws IOException {
      if (!ended) {
        transferTo(OutputStream.nullOutputStream());
      }
    }
  }
}
