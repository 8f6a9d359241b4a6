package io.docberg.transform;

import io.docberg.error.Message;
import io.docberg.table.Counts;
import java.io.IOException;

/** Counts the records that come to no row, and keeps what the steps notice. */
public interface Outcomes {
  /** Takes a bad record, and takes back any parts of it. The offset counts within the range. */
  void reject(long offset, Message reason, byte[] raw) throws IOException;

  /** Hears of something in a file that is no record. */
  void warn(Message message);

  /** Hears of something that is worth saying once in a load, however many files it is true of. */
  default void note(Message message) {
    warn(message);
  }

  /** The task's counts so far. A step may add to any of them. */
  Counts counts();

  /** Ends a record that came in parts, or that a step has counted and takes no further. */
  void endRecord();

  Observations observations();

  /** For a first look at a source: all of it comes up again when rows are made. */
  static Outcomes ignored() {
    record Ignored(Counts counts, Observations observations) implements Outcomes {
      @Override
      public void endRecord() {}

      @Override
      public void reject(long offset, Message reason, byte[] raw) {}

      @Override
      public void warn(Message message) {}
    }
    return new Ignored(new Counts(), new Observations());
  }
}
