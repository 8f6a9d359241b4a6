package io.docberg.ingest.read;

import io.docberg.error.Message;
import io.docberg.json.frame.RecordCursor;
import io.docberg.source.MemberName;
import io.docberg.source.SourceFile;
import java.util.stream.Stream;

/** The first few rejects of a run, as its messages show them. */
public final class RejectSamples {
  public static final int COUNT = 5;

  private RejectSamples() {}

  /** The first few of some {@link #line}s, as one message. */
  public static Message first(Stream<Message> lines) {
    return Message.join("", lines.limit(COUNT).toList());
  }

  /** An indented line, with its line break before it. The offset may be {@code NO_OFFSET}. */
  public static Message line(
      SourceFile file, String member, long recordNumber, long offset, Message reason) {
    return Message.of(
        "\n  %s, record %,d%s: %s",
        MemberName.of(file.displayName(), member),
        recordNumber,
        offset == RecordCursor.NO_OFFSET ? "" : ", byte " + offset,
        reason);
  }
}
