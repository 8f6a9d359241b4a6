package io.docberg.source.codec;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;

/**
 * One block, with the windows that two different earlier windows lead to. Both are carried along
 * the same {@link BlockRuns}, so the file is read and searched once and no text is copied.
 */
@SuppressWarnings("ArrayRecordComponent") // Passed along and never compared.
record WindowPair(long bit, byte[] first, byte[] second) {
  /** Once they do, no copy reaches back before the start any more. */
  boolean agree() {
    return Arrays.equals(first, second);
  }

  /**
   * Goes as far as runs can be found within this block's member.
   *
   * @param stored begins with the byte that holds this block's bit
   */
  WindowPair advance(InputStream stored) throws IOException {
    if (!BlockRuns.AVAILABLE) {
      return this;
    }
    try (BlockRuns runs = new BlockRuns()) {
      runs.startAfter(first);
      byte[] buffer = new byte[BlockRuns.MAX_WANTED];
      int limit = 0;
      WindowPair reached = this;
      while (true) {
        limit += stored.readNBytes(buffer, limit, Math.max(0, runs.wanted() - limit));
        Optional<BlockRuns.RunEnd> run =
            runs.inflate(buffer, (int) (reached.bit % 8), limit, false);
        if (run.isEmpty() || run.get().endsMember()) {
          return reached;
        }
        reached =
            new WindowPair(
                reached.bit / 8 * 8 + run.get().bit(),
                runs.window(),
                reached.agree() ? runs.window() : runs.windowInPlaceOf(reached.second));
        int used = run.get().bit() / 8;
        limit -= used;
        System.arraycopy(buffer, used, buffer, 0, limit);
      }
    }
  }
}
