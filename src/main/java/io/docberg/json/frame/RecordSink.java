package io.docberg.json.frame;

import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.frame.RejectSink.Taker;
import io.docberg.json.normalize.Document;
import java.io.IOException;

/** Takes a file's records in order. Offsets count bytes from the start of the stream. */
public interface RecordSink extends RejectSink {
  /**
   * Takes a good record, which is valid only during the call.
   *
   * @throws InvalidRecord to have it handed to {@link #reject} instead
   */
  void document(Document document, long offset) throws IOException, InvalidRecord;

  /** A sink whose documents go to a taker, and all else to another sink. */
  static RecordSink of(Taker<Document> taker, RejectSink rejects) {
    return new RecordSink() {
      @Override
      public void document(Document document, long offset) throws IOException, InvalidRecord {
        taker.take(document);
      }

      @Override
      public void reject(long offset, Message reason, byte[] raw) throws IOException {
        rejects.reject(offset, reason, raw);
      }

      @Override
      public void warn(Message message) {
        rejects.warn(message);
      }
    };
  }
}
