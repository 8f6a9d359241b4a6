package io.docberg.json.normalize;

import java.time.LocalDate;

/** Prints the instants of four-digit years without making text objects. */
final class FastDates {
  private static final int MILLIS_A_DAY = 86_400_000;
  private static final long FIRST = LocalDate.of(0, 1, 1).toEpochDay() * MILLIS_A_DAY;
  private static final long END = LocalDate.of(10_000, 1, 1).toEpochDay() * MILLIS_A_DAY;

  private FastDates() {}

  static boolean canPrint(long millis) {
    return millis >= FIRST && millis < END;
  }

  /** Writes an instant in quotes as {@link java.time.Instant} prints it, and gives the end. */
  static int print(long epochMillis, byte[] out, int at) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(epochMillis, MILLIS_A_DAY));
    int ofDay = Math.floorMod(epochMillis, MILLIS_A_DAY);
    int seconds = ofDay / 1000;
    int millis = ofDay % 1000;
    int index = put(out, at, '"', date.getYear() / 100);
    index = putPair(out, index, date.getYear() % 100);
    index = put(out, index, '-', date.getMonthValue());
    index = put(out, index, '-', date.getDayOfMonth());
    index = put(out, index, 'T', seconds / 3600);
    index = put(out, index, ':', seconds / 60 % 60);
    index = put(out, index, ':', seconds % 60);
    if (millis != 0) {
      index = put(out, index, '.', millis / 10);
      out[index++] = (byte) ('0' + millis % 10);
    }
    out[index] = 'Z';
    out[index + 1] = '"';
    return index + 2;
  }

  private static int put(byte[] out, int at, char before, int pair) {
    out[at] = (byte) before;
    return putPair(out, at + 1, pair);
  }

  private static int putPair(byte[] out, int at, int pair) {
    out[at] = (byte) ('0' + pair / 10);
    out[at + 1] = (byte) ('0' + pair % 10);
    return at + 2;
  }
}
