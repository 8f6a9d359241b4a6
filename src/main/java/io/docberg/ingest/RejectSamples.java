package io.docberg.ingest;

import io.docberg.json.RejectSink;
import io.docberg.source.SourceFile;
import java.util.Locale;

/** The first few rejects of a run, as its messages show them. */
public final class RejectSamples {
  public static final int COUNT = 5;

  private RejectSamples() {}

  /** An indented line, with its line break before it. The offset may be {@code NO_OFFSET}. */
  public static String line(SourceFile file, long recordNumber, long offset, String reason) {
    return String.format(
        Locale.ROOT,
        "\n  %s, record %,d%s: %s",
        file.displayName(),
        recordNumber,
        offset == RejectSink.NO_OFFSET ? "" : ", byte " + offset,
        reason);
  }
}
