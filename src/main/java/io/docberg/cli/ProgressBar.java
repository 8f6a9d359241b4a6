package io.docberg.cli;

import java.time.Duration;
import java.util.Locale;

/**
 * How far a command's reading has come, and the ways to say so.
 *
 * @param totalBytes 0 where it is unknown
 */
record ProgressBar(long bytes, long totalBytes, long records) {
  private static final int BAR_CELLS = 12;

  ProgressBar plus(ProgressBar other) {
    return new ProgressBar(
        bytes + other.bytes, totalBytes + other.totalBytes, records + other.records);
  }

  /** The figures behind a bar, if the total is known. */
  String bar(Duration elapsed) {
    if (totalBytes == 0) {
      return figures(elapsed);
    }
    int filled = (int) (BAR_CELLS * share());
    return "[" + "#".repeat(filled) + "-".repeat(BAR_CELLS - filled) + "] " + figures(elapsed);
  }

  String figures(Duration elapsed) {
    double seconds = Math.max(elapsed.toMillis(), 1) / 1e3;
    String amount = totalBytes == 0 ? size(bytes) : size(bytes) + " of " + size(totalBytes);
    String figures =
        String.format(
            Locale.ROOT, "%s, %,d records, %s/s", amount, records, size((long) (bytes / seconds)));
    if (totalBytes == 0 || bytes == 0) {
      return figures;
    }
    long left = Math.round(seconds / share() - seconds);
    return String.format(Locale.ROOT, "%s, %d:%02d left", figures, left / 60, left % 60);
  }

  private double share() {
    return Math.min(1, (double) bytes / totalBytes);
  }

  private static String size(long bytes) {
    return bytes < 1e9
        ? String.format(Locale.ROOT, "%.1f MB", bytes / 1e6)
        : String.format(Locale.ROOT, "%.2f GB", bytes / 1e9);
  }
}
