package io.docberg.source.codec;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Looks for the start of a dynamic deflate block in the middle of a gzip file. What it finds is
 * very likely one; a {@link Sentinel} proves it.
 */
public final class BlockFinder {
  /** Common compressors end a block at least every few hundred kilobytes. */
  private static final int LONGEST_SEARCH = 1 << 20;

  /** Random bits that pass for a header can decode for many kilobytes before they go wrong. */
  private static final int TRIAL_LENGTH = 256 << 10;

  private static final int TRIAL_BUFFER = 1 << 10;
  private static final int HEADER_BITS = 17;
  private static final int LONGEST_HEADER_BYTES = 16;

  /** A header with both of its codes spelt out is shorter than this. */
  private static final int CODES_BYTES = 600;

  private static final int LONGEST_CODE = 7;
  private static final byte[] BLANK_WINDOW = new byte[ResumePoint.WINDOW_SIZE];

  /** For the lengths of four codes, three bits each, their share of the code space. */
  private static final int[] SHARES =
      IntStream.range(0, 1 << 12)
          .map(
              four ->
                  IntStream.of(0, 3, 6, 9)
                      .map(shift -> (four >> shift) & 7)
                      .map(length -> length == 0 ? 0 : 1 << (LONGEST_CODE - length))
                      .sum())
          .toArray();

  private BlockFinder() {}

  /** The first block that starts within the stream's next {@code length} bytes, counted in bits. */
  public static Optional<Long> find(InputStream stored, long length) throws IOException {
    int searched = (int) Math.min(length, LONGEST_SEARCH);
    byte[] bytes = stored.readNBytes(searched + TRIAL_LENGTH);
    return first(bytes, 0, searched, bytes.length, bit -> inflates(bytes, bit)).stream()
        .mapToObj(bit -> (long) bit)
        .findAny();
  }

  /** The first bit, from a byte on, at which a block's header and codes are valid. */
  static OptionalInt likelyBlock(byte[] bytes, int from, int limit) {
    return first(bytes, from, limit, limit, bit -> true);
  }

  private static OptionalInt first(byte[] bytes, int from, int to, int limit, IntPredicate test) {
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    Inflater codes = new Inflater(true);
    try {
      int end = Math.min(to, limit - LONGEST_HEADER_BYTES - Integer.BYTES);
      for (int at = from; at < end; at += Integer.BYTES) {
        long word = words.getLong(at);
        // Marks the bits, of 32, that are followed by the type of a dynamic block.
        for (int marks = (int) ((~word >>> 1) & (word >>> 2)); marks != 0; marks &= marks - 1) {
          int bit = 8 * at + Integer.numberOfTrailingZeros(marks);
          if (looksLikeHeader(words, bit)
              && bit / 8 < end
              && hasCodes(codes, bytes, bit, limit)
              && test.test(bit)) {
            return OptionalInt.of(bit);
          }
        }
      }
      return OptionalInt.empty();
    } finally {
      codes.end();
    }
  }

  /** Final blocks count too: they are all that a file of many small members has. */
  private static boolean looksLikeHeader(ByteBuffer words, int bit) {
    long header = bitsAt(words, bit);
    long literalCodes = 257 + ((header >> 3) & 31);
    long distanceCodes = 1 + ((header >> 8) & 31);
    long count = 4 + ((header >> 13) & 15);
    // The code for code lengths must be complete: its shares of the code space add up to one.
    long lengths = bitsAt(words, bit + HEADER_BITS) & ((1L << (3 * count)) - 1);
    int space = 0;
    for (int shift = 0; shift < 60; shift += 12) {
      space += SHARES[(int) (lengths >>> shift) & 0xFFF];
    }
    return space == 1 << LONGEST_CODE && literalCodes <= 286 && distanceCodes <= 30;
  }

  /** With no room for text, an inflater stops once it has checked the block's codes. */
  private static boolean hasCodes(Inflater inflater, byte[] bytes, int bit, int limit) {
    int next = bit / 8 + 1;
    inflater.reset();
    inflater.setInput(
        ArrayUtils.addAll(
            DeflateBits.leadIn(bytes[bit / 8] & 0xFF, bit % 8),
            Arrays.copyOfRange(bytes, next, Math.min(next + CODES_BYTES, limit))));
    try {
      inflater.inflate(ArrayUtils.EMPTY_BYTE_ARRAY);
      return true;
    } catch (DataFormatException invalid) {
      return false;
    }
  }

  /** At least 57 bits from a position on. */
  private static long bitsAt(ByteBuffer words, int bit) {
    return words.getLong(bit / 8) >>> (bit % 8);
  }

  private static boolean inflates(byte[] bytes, int bit) {
    int first = bit / 8;
    InputStream rest = new ByteArrayInputStream(bytes, first, bytes.length - first);
    try (GzipStream trial =
        new GzipStream(rest, TRIAL_BUFFER, new ResumePoint(bit, BLANK_WINDOW))) {
      trial.stopAt(first + TRIAL_LENGTH - TRIAL_BUFFER);
      return trial.transferTo(OutputStream.nullOutputStream()) > 0;
    } catch (IOException notABlock) {
      return false;
    }
  }
}
