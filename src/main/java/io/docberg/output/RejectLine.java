package io.docberg.output;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.docberg.json.frame.RecordCursor;
import java.nio.charset.StandardCharsets;

/** A bad record as a line of JSON, for jobs that have no rejects table. {@code raw} is base64. */
public final class RejectLine {
  private RejectLine() {}

  public static byte[] of(String file, long recordNumber, long offset, String reason, byte[] raw) {
    Object reject =
        JsonNodeFactory.instance
            .objectNode()
            .put("source_file", file)
            .put("record_number", recordNumber)
            .put("byte_offset", offset == RecordCursor.NO_OFFSET ? null : Long.valueOf(offset))
            .put("reason", reason)
            .put("raw", raw);
    return (reject + "\n").getBytes(StandardCharsets.UTF_8);
  }
}
