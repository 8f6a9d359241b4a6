package io.docberg.transform;

import io.docberg.error.Message;
import java.io.IOException;

/** Counts the records that come to no row, and keeps what the steps notice. */
public interface Outcomes {
  /** Takes a bad record, as a {@code RecordCursor} gives it. */
  void reject(long offset, Message reason, byte[] raw) throws IOException;

  /** Hears of something in a file that is no record. */
  void warn(Message message);

  /** Hears of something that is worth saying once in a load, however many files it is true of. */
  default void note(Message message) {
    warn(message);
  }

  /** Takes an event that changes no document. */
  void supersede();

  /** Takes a record that the table's rules keep out. */
  void filter();

  Observations observations();

  /** For a first look at a source: all of it comes up again when rows are made. */
  static Outcomes ignored() {
    Observations observations = new Observations();
    return new Outcomes() {
      @Override
      public void supersede() {}

      @Override
      public void filter() {}

      @Override
      public Observations observations() {
        return observations;
      }

      @Override
      public void reject(long offset, Message reason, byte[] raw) {}

      @Override
      public void warn(Message message) {}
    };
  }
}
