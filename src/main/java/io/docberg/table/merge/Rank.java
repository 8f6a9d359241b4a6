package io.docberg.table.merge;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.JsonText;
import io.docberg.text.TimeText;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;

/**
 * The value that {@code --order-by} compares, as bytes: a kind and then the value. Missing is
 * lowest; then come numbers, instants, and other text by its UTF-8 bytes.
 */
final class Rank {
  private static final byte NUMBER = 1;
  private static final byte INSTANT = 2;
  private static final byte TEXT = 3;

  private Rank() {}

  static byte[] missing() {
    return new byte[0];
  }

  /** The rank of the normalized JSON value in a range. */
  static byte[] ofJson(byte[] json, int from, int to) {
    return json[from] == '"'
        ? ofText(JsonText.unquote(json, from, to))
        : ofLiteral(new String(json, from, to - from, UTF_8));
  }

  /** The rank of a number, or of whatever else is written without quotes. */
  static byte[] ofLiteral(String text) {
    try {
      return tagged(NUMBER, new BigDecimal(text).toString().getBytes(US_ASCII));
    } catch (NumberFormatException notANumber) {
      return tagged(TEXT, text.getBytes(UTF_8));
    }
  }

  static byte[] ofText(String text) {
    return TimeText.instant(text)
        .map(Rank::ofInstant)
        .orElseGet(() -> tagged(TEXT, text.getBytes(UTF_8)));
  }

  private static byte[] ofInstant(Instant instant) {
    // With the sign bit flipped, unsigned order is the order of time.
    return ByteBuffer.allocate(1 + Long.BYTES + Integer.BYTES)
        .put(INSTANT)
        .putLong(instant.getEpochSecond() ^ Long.MIN_VALUE)
        .putInt(instant.getNano())
        .array();
  }

  static int compare(byte[] left, byte[] right) {
    return isNumber(left) && isNumber(right)
        ? number(left).compareTo(number(right))
        : Arrays.compareUnsigned(left, right);
  }

  private static boolean isNumber(byte[] rank) {
    return rank.length > 0 && rank[0] == NUMBER;
  }

  private static BigDecimal number(byte[] rank) {
    return new BigDecimal(new String(rank, 1, rank.length - 1, US_ASCII));
  }

  private static byte[] tagged(byte kind, byte[] value) {
    return ByteBuffer.allocate(1 + value.length).put(kind).put(value).array();
  }
}
