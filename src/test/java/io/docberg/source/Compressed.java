package io.docberg.source;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Compresses test data as the tools that users have would. */
public final class Compressed {
  /** The shapes that a gzip file comes in. */
  public enum Gzip {
    FASTEST,
    BEST,
    /** One member of flushed blocks, as pigz writes. */
    FLUSHED,
    /** Members of 64 KB with an extra field, and an empty one last, as bgzip writes. */
    BLOCKED,
    /** Members of any size, level and header, joined by cat. */
    CONCATENATED,
    STORED_ONLY,
    FIXED_ONLY;

    public byte[] of(byte[] text, Random random) {
      return switch (this) {
        case FASTEST -> member(text, 1, text.length, PLAIN_HEADER);
        case BEST -> member(text, 9, text.length, NAMED_HEADER);
        case FLUSHED -> member(text, 6, 5000 + random.nextInt(20_000), PLAIN_HEADER);
        case BLOCKED ->
            concat(
                members(text, () -> 0xFF00, () -> 6, EXTRA_HEADER),
                member(new byte[0], 6, 1, EXTRA_HEADER));
        case CONCATENATED ->
            members(text, () -> random.nextInt(200_000), () -> random.nextInt(10), NAMED_HEADER);
        case STORED_ONLY -> member(text, 0, text.length, PLAIN_HEADER);
        // Blocks this short never repay a code table of their own.
        case FIXED_ONLY -> member(text, 6, 12, PLAIN_HEADER);
      };
    }
  }

  private static final String PLAIN_HEADER = "1f8b0800000000000003";
  private static final String NAMED_HEADER = "1f8b0818112233440003" + "612e6a736f6e00" + "686900";
  private static final String EXTRA_HEADER = "1f8b08040000000000ff" + "0600424302000000";

  private Compressed() {}

  public static byte[] concat(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }

  private static byte[] members(byte[] text, IntSupplier size, IntSupplier level, String header) {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    for (int start = 0; start < text.length; ) {
      byte[] piece =
          Arrays.copyOfRange(text, start, Math.min(text.length, start + size.getAsInt()));
      stored.writeBytes(member(piece, level.getAsInt(), piece.length, header));
      start += piece.length;
    }
    return stored.toByteArray();
  }

  public static byte[] member(byte[] text, int level, int flushEvery, String header) {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    stored.writeBytes(HexFormat.of().parseHex(header));
    Deflater deflater = new Deflater(level, true);
    try (OutputStream out = new DeflaterOutputStream(stored, deflater, 1 << 16, true)) {
      for (int start = 0; start < text.length; start += flushEvery) {
        if (start > 0) {
          out.flush();
        }
        out.write(text, start, Math.min(flushEvery, text.length - start));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    deflater.end();
    CRC32 crc = new CRC32();
    crc.update(text);
    stored.writeBytes(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt((int) crc.getValue())
            .putInt(text.length)
            .array());
    return stored.toByteArray();
  }
}
