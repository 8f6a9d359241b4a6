package io.docberg.ingest;

import io.docberg.error.Message;
import io.docberg.json.RejectSink;
import io.docberg.source.SourceFile;

/** The first few rejects of a run, as its messages show them. */
public final class RejectSamples {
  public static final int COUNT = 5;

  private RejectSamples() {}

  /** An indented line, with its line break before it. The offset may be {@code NO_OFFSET}. */
  public static Message line(SourceFile file, long recordNumber, long offset, Message reason) {
    return Message.of(
        "\n  %s, record %,d%s: %s",
        file.displayName(),
        recordNumber,
        offset == RejectSink.NO_OFFSET ? "" : ", byte " + offset,
        reason);
  }
}
