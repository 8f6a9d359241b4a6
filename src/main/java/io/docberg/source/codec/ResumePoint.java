package io.docberg.source.codec;

import java.io.Serializable;

/**
 * A place where inflating can begin: the start of a deflate block, with the text that precedes it.
 *
 * @param bit the position in the file, in bits
 */
@SuppressWarnings("ArrayRecordComponent") // Passed along and never compared.
public record ResumePoint(long bit, byte[] window) implements Serializable {
  /** How far back a deflate block may refer. */
  static final int WINDOW_SIZE = 32 << 10;

  /** The first member's header, which nothing precedes. */
  public static final ResumePoint FILE_START = new ResumePoint(0, new byte[0]);

  /**
   * The first whole byte from the point on. The bytes before it inflate to exactly the text before
   * the point, since the few bits that they hold of the block are all header.
   */
  public long boundary() {
    return (bit + 7) / 8;
  }

  boolean isFileStart() {
    return window.length == 0;
  }
}
