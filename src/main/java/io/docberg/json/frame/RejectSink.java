package io.docberg.json.frame;

import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import java.io.IOException;
import java.util.function.Function;

/** Takes what a file has besides good records. Offsets count bytes from the start of the stream. */
public interface RejectSink {
  /** The offset of a record that has none, such as a row of a Parquet file. */
  long NO_OFFSET = -1;

  /** For a first look at a source: what is wrong comes up again when rows are made. */
  RejectSink UNHEARD =
      new RejectSink() {
        @Override
        public void reject(long offset, Message reason, byte[] raw) {}

        @Override
        public void warn(Message message) {}
      };

  /** Takes one record, which holds only during the call. */
  @FunctionalInterface
  interface Taker<R> {
    /**
     * Takes the record.
     *
     * @throws InvalidRecord if it is to be a reject instead
     */
    void take(R record) throws IOException, InvalidRecord;
  }

  /** Takes a bad record. Its bytes are cut only past the document size limit. */
  void reject(long offset, Message reason, byte[] raw) throws IOException;

  /** Hears of something in the file that is no record. */
  void warn(Message message);

  /** Hears of something that is worth saying once in a load, however many files it is true of. */
  default void note(Message message) {
    warn(message);
  }

  /** Hands a record of any format to its taker. One that is not taken becomes a reject here. */
  default <R> void offer(R record, long offset, Taker<R> taker, Function<R, byte[]> raw)
      throws IOException {
    try {
      taker.take(record);
    } catch (InvalidRecord invalid) {
      reject(offset, invalid.reason(), raw.apply(record));
    }
  }
}
