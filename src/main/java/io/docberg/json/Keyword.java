package io.docberg.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** Up to sixteen fixed bytes, recognized in two comparisons. */
public record Keyword(long low, long lowMask, long high, long highMask, int length) {
  public static final int LONGEST = 2 * Long.BYTES;
  public static final Keyword TRUE = of("true");
  public static final Keyword FALSE = of("false");
  public static final Keyword NULL = of("null");

  public static Keyword of(String text) {
    return of(text.getBytes(US_ASCII));
  }

  public static Keyword of(byte[] text) {
    byte[] bytes = Arrays.copyOf(text, LONGEST);
    byte[] mask = new byte[bytes.length];
    Arrays.fill(mask, 0, text.length, (byte) 0xff);
    return new Keyword(
        TokenScan.word(bytes, 0),
        TokenScan.word(mask, 0),
        TokenScan.word(bytes, Long.BYTES),
        TokenScan.word(mask, Long.BYTES),
        text.length);
  }

  public boolean isAt(byte[] in, int at) {
    return (TokenScan.word(in, at) & lowMask) == low
        && (highMask == 0 || (TokenScan.word(in, at + Long.BYTES) & highMask) == high);
  }
}
