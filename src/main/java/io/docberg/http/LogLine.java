package io.docberg.http;

import io.docberg.job.command.Fields;
import io.docberg.job.command.Result;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** What the server logs of a request. It has nothing that the client wrote, which may be a key. */
record LogLine(Instant time, String client, int status, long rows, double seconds)
    implements Result {
  /** The status that proxies log for a client that left before its answer. */
  static final int CLIENT_GONE = 499;

  private static final Fields<LogLine> FIELDS =
      new Fields<LogLine>()
          .text("time", LogLine::time)
          .text("client", LogLine::client)
          .count("status", LogLine::status)
          .count("rows", LogLine::rows)
          .seconds(LogLine::seconds);

  LogLine(String client, int status, long rows, double seconds) {
    this(Instant.now().truncatedTo(ChronoUnit.SECONDS), client, status, rows, seconds);
  }

  @Override
  public Map<String, Object> fields() {
    return FIELDS.values(this);
  }

  @Override
  public String text() {
    return FIELDS.fill("${time} ${client} status ${status}, rows ${rows}, ${seconds} s", this);
  }
}
