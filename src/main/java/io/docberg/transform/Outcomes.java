package io.docberg.transform;

import io.docberg.error.Message;
import io.docberg.json.frame.RejectSink;

/** Counts the records that come to no row, and keeps what the steps notice. */
public interface Outcomes extends RejectSink {
  /** Takes an event that changes no document. */
  void supersede();

  /** Takes a record that the table's rules keep out. */
  void filter();

  Observations observations();

  /** For a first look at a source: all of it comes up again when rows are made. */
  static Outcomes unheard() {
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
