package io.docberg.source.codec;

import com.fulcrumgenomics.jlibdeflate.DecompressionResult;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.zip.ZipException;
import org.apache.spark.storage.StorageUtils;

/**
 * Inflates runs of whole blocks with libdeflate, which is twice as fast as the JDK but takes only
 * whole streams. So each run is made into one: the window goes before it as a stored block, and the
 * block after it gives way to a {@link Sentinel}. Whatever does not work out here, damage included,
 * is left to the JDK.
 */
final class BlockRuns implements AutoCloseable {
  /** The library has no build for some platforms, and a temporary folder may forbid programs. */
  static final boolean AVAILABLE = loads();

  private static final int WINDOW = ResumePoint.WINDOW_SIZE;
  private static final int SHORTEST = 64 << 10;
  private static final int LONGEST = 1 << 20;

  /** How far past its aim a run may end. Common compressors end a block several times as often. */
  private static final int SEARCH = 192 << 10;

  static final int MAX_WANTED = LONGEST + SEARCH;

  private static final int USUAL_TEXT = 4 << 20;
  private static final int MAX_TEXT = 16 << 20;
  private static final int USUAL_RATIO = 8;
  private static final int TRIES = 4;

  /**
   * Where a run has ended.
   *
   * @param bit the next block's start; after a member's last block, its trailer's
   */
  record RunEnd(int bit, boolean endsMember) {}

  private final LibdeflateDecompressor library = new LibdeflateDecompressor();

  // Off the heap, as an array that native code holds keeps the collector waiting.
  private ByteBuffer input = ByteBuffer.allocateDirect(0);
  private ByteBuffer text = ByteBuffer.allocateDirect(0);

  private byte[] window = {};
  private int aim = SHORTEST;
  private int room = USUAL_RATIO * 2 * SHORTEST;

  private static boolean loads() {
    try {
      new LibdeflateDecompressor().close();
      return true;
    } catch (LinkageError absent) {
      return false;
    }
  }

  /** Begins a member, or goes on after the given text. */
  void startAfter(byte[] earlier) {
    window = earlier;
    aim = SHORTEST;
  }

  /** The text before the next run, as far back as it may refer. */
  byte[] window() {
    return window;
  }

  /** What has not been taken of the last run's text. */
  ByteBuffer text() {
    return text;
  }

  /** How many stored bytes the next run should have at hand. */
  int wanted() {
    return aim + SEARCH;
  }

  /**
   * Inflates from the block at a bit of {@code stored} to a later one, or to the member's end.
   *
   * @param limit the index after the last byte that may be used
   * @param isAll whether the file has no more
   */
  Optional<RunEnd> inflate(byte[] stored, int bit, int limit, boolean isAll) {
    int start = bit / 8;
    Optional<RunEnd> end = Optional.empty();
    if (window.length == 0 || (isAll && limit - start < wanted())) {
      // Many files are made of small members, each of one block.
      end =
          run(
              stored,
              bit,
              8 * Math.min(limit, isAll && limit - start < wanted() ? limit : start + SHORTEST),
              false);
    }
    for (int tries = 0; end.isEmpty() && tries < TRIES; tries++) {
      int from = Math.min(start + (aim >> tries), limit - SEARCH / 2);
      OptionalInt block =
          from <= start ? OptionalInt.empty() : BlockFinder.likelyBlock(stored, from, limit);
      if (block.isEmpty()) {
        break;
      }
      end = run(stored, bit, block.getAsInt(), true);
      // Either that was no block, or the text needs more room.
      room = end.isPresent() ? room : Math.min(2 * room, MAX_TEXT);
    }
    end.filter(found -> !found.endsMember()).ifPresent(found -> adjustTo(found.bit() / 8 - start));
    return end;
  }

  /**
   * The window after the last run, had this other whole window been before it. The run must have
   * ended within its member, and its text is lost.
   */
  byte[] windowInPlaceOf(byte[] earlier) throws ZipException {
    input.rewind().put(DeflateBits.storedHeader(WINDOW, false)).put(earlier).rewind();
    try {
      int end = library.deflateDecompressEx(input, text.clear()).outputBytesProduced();
      byte[] later = new byte[WINDOW];
      text.get(end - Sentinel.LENGTH - WINDOW, later).limit(0);
      return later;
    } catch (LibdeflateException notSo) {
      throw new ZipException(notSo.getMessage());
    }
  }

  private void adjustTo(int storedBytes) {
    double ratio = Math.max(1.0, (double) text.remaining() / storedBytes);
    aim = (int) Math.max(SHORTEST / 2, Math.min(USUAL_TEXT / ratio, Math.min(2 * aim, LONGEST)));
    room = (int) Math.min(MAX_TEXT, Math.max(room, 1.5 * ratio * (aim + SHORTEST)));
  }

  private Optional<RunEnd> run(byte[] stored, int fromBit, int toBit, boolean patched) {
    int first = (fromBit + 7) / 8;
    int length = toBit / 8 - first;
    if (length <= 0) {
      return Optional.empty();
    }
    input = withRoom(input, 2 * WINDOW + length);
    input.put(DeflateBits.storedHeader(window.length, false)).put(window);
    if (fromBit % 8 > 0) {
      input.put(DeflateBits.leadIn(stored[fromBit / 8] & 0xFF, fromBit % 8));
    }
    int ownEnd = input.put(stored, first, length).position();
    if (patched) {
      input.put(Sentinel.inPlaceOf(stored[toBit / 8] & 0xFF, toBit % 8));
      input.put(DeflateBits.storedHeader(0, true));
    }
    text = withRoom(text, room);
    DecompressionResult result;
    try {
      result = library.deflateDecompressEx(input.flip(), text);
    } catch (LibdeflateException notSo) {
      return nothing();
    }
    int produced = result.outputBytesProduced();
    int spare = ownEnd - result.inputBytesConsumed();
    if (spare >= 0) {
      text.limit(produced).position(window.length);
      return Optional.of(new RunEnd(8 * (toBit / 8 - spare), true));
    }
    byte[] tail = new byte[Math.min(produced, WINDOW + Sentinel.LENGTH)];
    text.get(produced - tail.length, tail);
    if (produced <= window.length + Sentinel.LENGTH || !Sentinel.ends(tail)) {
      return nothing();
    }
    text.limit(produced - Sentinel.LENGTH).position(window.length);
    window = Arrays.copyOf(tail, tail.length - Sentinel.LENGTH);
    return Optional.of(new RunEnd(toBit, false));
  }

  private Optional<RunEnd> nothing() {
    text.limit(0);
    return Optional.empty();
  }

  private static ByteBuffer withRoom(ByteBuffer buffer, int capacity) {
    if (buffer.capacity() >= capacity) {
      return buffer.clear();
    }
    ByteBuffer larger = ByteBuffer.allocateDirect(capacity + capacity / 4);
    StorageUtils.dispose(buffer);
    return larger;
  }

  /** The buffers are freed at once, so nothing may use them after this. */
  @Override
  public void close() {
    library.close();
    StorageUtils.dispose(input);
    StorageUtils.dispose(text);
  }
}
