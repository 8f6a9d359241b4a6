package io.docberg.source.range;

import io.docberg.source.BulkInputStream;
import io.docberg.source.FileHeader;
import io.docberg.source.FileName;
import io.docberg.source.Storage;
import io.docberg.source.StoredBytes;
import io.docberg.source.archive.DataMembers;
import io.docberg.source.archive.Unpacked;
import io.docberg.source.archive.Unpacker;
import io.docberg.source.codec.GzipStream;
import io.docberg.source.codec.Layer;
import io.docberg.source.codec.ReadAhead;
import io.docberg.source.list.SkippedFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The decompressed bytes of a range, as one part, or as one for each data member of an archive.
 *
 * <p>A damaged or changed file fails with a {@link DocbergException}; an IOException is storage's.
 */
public final class RangeInput implements Closeable {
  private final Storage storage;
  private final FileRange range;
  private final LongConsumer storedBytesRead;
  private final SkippedFiles leftOut = new SkippedFiles();

  /** Set if the members come from a copy of the archive. */
  private final @Nullable Iterator<Unpacked.Held> copied;

  private @Nullable StoredBytes stored;
  private @Nullable DataMembers members;

  /** The text of a range that is only a piece of its file. */
  private @Nullable InputStream piece;

  private boolean started;
  private boolean finished;
  private long reported;
  private volatile ReadProof proof = ReadProof.NONE;

  RangeInput(Storage storage, FileRange range, LongConsumer storedBytesRead) {
    this.storage = storage;
    this.range = range;
    this.storedBytesRead = storedBytesRead;
    this.copied =
        ArchiveCopy.find(range.file().selection())
            .map(held -> DataMembers.inOrder(held, range))
            .orElse(null);
  }

  /**
   * The next part, which need not be closed. Whatever is unread of the part before is skipped, so
   * that its checksum is still compared.
   */
  public Optional<InputStream> nextPart() throws IOException {
    return nextMember().map(Unpacked::content);
  }

  Optional<Unpacked> nextMember() throws IOException {
    if (finished) {
      return Optional.empty();
    }
    Optional<Unpacked> member;
    try {
      member = started ? following() : first();
    } catch (IOException failure) {
      throw explain(failure);
    }
    if (member.isEmpty()) {
      finished = true;
      range.file().requireUnchanged(storage);
      report(range.start() + range.length());
    }
    return member.map(found -> found.with(new Part(found.content())));
  }

  /** The line on the members that were left out, if any were. */
  Optional<String> leftOut() {
    return leftOut.line(" of " + range.file().displayName());
  }

  /**
   * Reads whatever is left, checks that the file is still the one that was listed, and returns what
   * {@link ReadPlan#verify} needs. A columnar range, which a library reads by position, is only
   * checked.
   */
  public ReadProof proof() throws IOException {
    while (!finished) {
      nextMember();
    }
    return proof;
  }

  private Optional<Unpacked> first() throws IOException {
    started = true;
    Extent extent = range.extent();
    boolean whole = extent.kind() == Extent.ExtentKind.WHOLE_FILE;
    if (copied != null) {
      return following();
    } else if (range.format().isColumnar()
        && (!whole || FileName.parse(range.file().name()).isPlain())) {
      return Optional.of(own(InputStream.nullInputStream()));
    }
    boolean gzip = extent.kind() == Extent.ExtentKind.GZIP_RANGE;
    stored =
        StoredBytes.open(
            storage, range.file(), gzip ? extent.inflateFrom().bit() / 8 : extent.start());
    if (whole) {
      members = new DataMembers(range, stored, leftOut);
      return following();
    }
    piece = gzip ? openGzipRange(stored, extent) : openPlainRange(stored, extent);
    // The planner has seen that the file begins as JSON does.
    return Optional.of(own(piece));
  }

  private Optional<Unpacked> following() throws IOException {
    if (copied != null) {
      return copied.hasNext() ? Optional.of(copied.next().open()) : Optional.empty();
    } else if (piece != null) {
      piece.transferTo(OutputStream.nullOutputStream());
    }
    return members == null ? Optional.empty() : members.next();
  }

  private Unpacked own(InputStream content) {
    return new Unpacked(
        "", Unpacked.Rooting.UNKNOWN, true, range.format(), FileHeader.NONE, content);
  }

  private InputStream openPlainRange(StoredBytes bytes, Extent extent) {
    bytes.stopAt(extent.end());
    return new RecordRange(bytes, () -> bytes.stopAt(Long.MAX_VALUE), range.isFirst());
  }

  private InputStream openGzipRange(StoredBytes bytes, Extent extent) throws IOException {
    GzipStream text =
        new GzipStream(bytes, Unpacker.bufferSize(range.length()), extent.inflateFrom());
    Layer.Label label = range.file().gzipLabel();
    text.stopAt(extent.start());
    try {
      text.discard();
    } catch (IOException failure) {
      IOUtils.closeQuietly(text);
      throw label.explain(failure);
    }
    // Only a stream without a stop insists on a trailer.
    text.stopAt(extent.end() < range.file().size() ? extent.end() : Long.MAX_VALUE);
    Runnable liftEnd =
        () -> {
          proof = new ReadProof(text.checksums());
          text.stopAt(Long.MAX_VALUE);
        };
    InputStream records = new Layer(label, new RecordRange(text, liftEnd, range.isFirst()));
    return range.hasSpareCore() ? ReadAhead.start(records) : records;
  }

  private IOException explain(IOException failure) {
    return stored == null ? failure : stored.explain(failure);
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
    IOUtils.close(piece, members, stored);
  }

  /** A part as its reader sees it: with progress, explained failures and no closing. */
  private final class Part extends BulkInputStream {
    private final InputStream content;
    private boolean ended;

    Part(InputStream content) {
      this.content = content;
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
      int count;
      try {
        count = ended ? -1 : content.read(into, offset, length);
      } catch (IOException failure) {
        throw explain(failure);
      }
      ended = count < 0;
      if (stored != null) {
        report(stored.position());
      }
      return count;
    }
  }
}
