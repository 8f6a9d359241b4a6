package io.docberg.transform;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.frame.RejectSink;
import java.io.IOException;

/** Under masks, rejects and failures tell the place and the reason, but nothing of a record. */
final class RedactedRejects implements RejectSink {
  private final RejectSink sink;
  private String file = "";

  RedactedRejects(RejectSink sink) {
    this.sink = sink;
  }

  /** A reader that has this for its rejects, with its failures made discreet too. */
  DocumentSource.MemberReader guard(DocumentSource.MemberReader reader) {
    return range -> {
      file = range.displayName();
      try {
        reader.read(range);
      } catch (DocbergException e) {
        throw e.fault() == DocbergException.Fault.OTHER
            ? e
            : e.reworded(e.message().withoutTextsBut(file));
      }
    };
  }

  @Override
  public void reject(long offset, Message reason, byte[] raw) throws IOException {
    sink.reject(offset, reason.withoutTextsBut(file), new byte[0]);
  }

  @Override
  public void warn(Message message) {
    sink.warn(message.withoutTextsBut(file));
  }
}
