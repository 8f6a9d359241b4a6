package io.docberg.source.codec;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.ZipException;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * The last 32 KiB of text before one block, in terms of the unknown 32 KiB before an earlier one.
 *
 * <p>The bytes between the blocks are inflated twice, after two made-up windows that differ at
 * every position and together spell that position. Where the two results agree, the byte is a
 * literal; where they differ, they name the byte of the unknown window that was copied there. The
 * second pass ends as soon as the two agree on a whole window.
 */
@SuppressWarnings("ArrayRecordComponent") // Passed along and never compared.
public record WindowTrace(long fromBit, long toBit, byte[] first, byte[] second)
    implements Serializable {

  private static final int WINDOW = ResumePoint.WINDOW_SIZE;
  private static final int INPUT_BLOCK = 64 << 10;

  /** Opens the file's stored bytes. */
  public interface Opener {
    InputStream openAt(long position) throws IOException;
  }

  /**
   * Traces from a block, or from the file's start at bit 0, to a later block. There is no trace if
   * the bytes do not inflate, or if no block starts at {@code toBit} after all.
   */
  public static Optional<WindowTrace> follow(Opener file, long fromBit, long toBit)
      throws IOException {
    byte[] low = new byte[WINDOW];
    byte[] high = new byte[WINDOW];
    for (int position = 0; position < WINDOW; position++) {
      low[position] = (byte) position;
      high[position] = (byte) (position + 1 + (position >> 8));
    }
    byte[] patch;
    try (InputStream later = file.openAt(toBit / 8)) {
      patch = Sentinel.inPlaceOf(later.read(), (int) (toBit % 8));
    }
    if (fromBit == ResumePoint.FILE_START.bit()) {
      return windowAt(file, ResumePoint.FILE_START, toBit, patch)
          .map(known -> new WindowTrace(fromBit, toBit, known.window(), known.window()));
    }
    WindowPair near;
    try (InputStream stored = between(file, fromBit, toBit)) {
      near = new WindowPair(fromBit, low, high).advance(stored);
    }
    Optional<TracedWindow> first =
        windowAt(file, new ResumePoint(near.bit(), near.first()), toBit, patch);
    if (first.isEmpty()) {
      return Optional.empty();
    }
    Optional<TracedWindow> second =
        near.agree() || first.get().inLaterMember()
            ? first
            : windowAt(file, new ResumePoint(near.bit(), near.second()), toBit, patch);
    return second.map(
        other -> new WindowTrace(fromBit, toBit, first.get().window(), other.window()));
  }

  /** The later block with its true window, given the earlier one with its own. */
  public ResumePoint resolve(ResumePoint earlier) {
    byte[] window = first.clone();
    for (int at = 0; at < WINDOW; at++) {
      if (first[at] != second[at]) {
        int highBits = (second[at] - first[at] - 1) & 0xFF;
        window[at] = earlier.window()[(highBits << 8) | (first[at] & 0xFF)];
      }
    }
    return new ResumePoint(toBit, window);
  }

  /** A member's blocks refer to no text of the members before it. */
  @SuppressWarnings("ArrayRecordComponent") // Passed along and never compared.
  private record TracedWindow(byte[] window, boolean inLaterMember) {}

  private static InputStream between(Opener file, long fromBit, long toBit) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(file.openAt(fromBit / 8))
        .setMaxCount(toBit / 8 - fromBit / 8)
        .get();
  }

  /** Nothing unless the patch proves the later block. */
  private static Optional<TracedWindow> windowAt(
      Opener file, ResumePoint from, long toBit, byte[] patch) throws IOException {
    InputStream patched =
        new SequenceInputStream(between(file, from.bit(), toBit), new ByteArrayInputStream(patch));
    try (GzipStream text = new GzipStream(patched, INPUT_BLOCK, from)) {
      text.stopAt(toBit / 8 + patch.length);
      byte[] tail = tail(text, from.window());
      return Sentinel.ends(tail)
          ? Optional.of(new TracedWindow(Arrays.copyOf(tail, WINDOW), text.hasEndedFirstMember()))
          : Optional.empty();
    } catch (ZipException | EOFException broken) {
      return Optional.empty();
    }
  }

  /** The last bytes of the window followed by the text: as many as a window and the sentinel. */
  private static byte[] tail(InputStream text, byte[] window) throws IOException {
    int kept = WINDOW + Sentinel.LENGTH;
    byte[] buffer = new byte[kept + 16 * WINDOW];
    System.arraycopy(window, 0, buffer, kept - window.length, window.length);
    int count;
    do {
      count = text.readNBytes(buffer, kept, buffer.length - kept);
      System.arraycopy(buffer, count, buffer, 0, kept);
    } while (count > 0);
    return Arrays.copyOf(buffer, kept);
  }
}
