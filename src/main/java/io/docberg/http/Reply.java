package io.docberg.http;

import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static io.netty.handler.codec.http.HttpResponseStatus.UNAUTHORIZED;
import static io.netty.handler.codec.http.HttpVersion.HTTP_1_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Fields;
import io.docberg.job.command.Result;
import io.docberg.job.command.ResultJson;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The answer on one connection. Its first rows are held back, so that most failures get their own
 * status; the rest is sent as fast as the client takes it. One thread at a time writes it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the connection.
final class Reply {
  private static final int HELD_BYTES = 1_000_000;
  private static final int PIECE_BYTES = 64 << 10;

  /** The status that proxies log for a client that left before its answer. */
  private static final int CLIENT_GONE = 499;

  private final SocketChannel client;
  private final Duration timeout;
  private final Consumer<Result> log;
  private final String address;
  private final long started = System.nanoTime();
  private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
  private HttpVersion version = HTTP_1_1;
  private boolean logged;
  private boolean streaming;
  private long rows;

  Reply(SocketChannel client, Duration timeout, Consumer<Result> log) {
    this.client = client;
    this.timeout = timeout;
    this.log = log;
    this.address = client.remoteAddress().getAddress().getHostAddress();
  }

  void answering(HttpVersion asked, boolean asksForSql) {
    version = asked;
    logged = asksForSql;
  }

  void sendContinue() {
    client.writeAndFlush(new DefaultFullHttpResponse(HTTP_1_1, HttpResponseStatus.CONTINUE));
  }

  void whenClosed(Runnable action) {
    client.closeFuture().addListener(closed -> action.run());
  }

  void close() {
    client.close();
  }

  /** Adds a row to the array, and waits while the client is behind. */
  void row(Map<String, Object> row) {
    String json = ResultJson.of(row);
    append(rows++ == 0 ? "[" : ",\n");
    append(json);
    if (unsent.size() < (streaming ? PIECE_BYTES : HELD_BYTES)) {
      return;
    }
    if (!streaming) {
      streaming = true;
      HttpResponse head = withHeaders(new DefaultHttpResponse(HTTP_1_1, OK));
      HttpUtil.setTransferEncodingChunked(head, !version.equals(HttpVersion.HTTP_1_0));
      client.write(head);
    }
    // In pieces, so that timeout does not depend on the size of a row.
    for (ByteBuf bytes = takeUnsent(); bytes.isReadable(); ) {
      ByteBuf piece = bytes.readRetainedSlice(Math.min(bytes.readableBytes(), PIECE_BYTES));
      if (!delivered(client.writeAndFlush(new DefaultHttpContent(piece)))) {
        throw DocbergException.other("Cannot send the rows: the client takes no more.", null);
      }
    }
  }

  /** Closes the array. */
  void finish() {
    append(rows == 0 ? "[]\n" : "]\n");
    end(OK, streaming ? new DefaultLastHttpContent(takeUnsent()) : whole(OK));
  }

  /** Answers with one object. */
  void send(HttpResponseStatus status, Map<String, String> fields) {
    unsent.reset();
    rows = 0;
    append(ResultJson.of(fields) + "\n");
    end(status, whole(status));
  }

  /**
   * Answers with an error. After rows have gone out it is too late for its status: the error is
   * then the last line, and neither the array nor the HTTP body is closed, so no client takes it as
   * whole.
   */
  void fail(HttpResponseStatus status, String message) {
    if (streaming) {
      append(",\n" + ResultJson.of(Map.of("error", message)) + "\n");
      end(status, new DefaultHttpContent(takeUnsent()));
    } else {
      send(status, Map.of("error", message));
    }
  }

  private HttpResponse whole(HttpResponseStatus status) {
    int length = unsent.size();
    HttpResponse response =
        withHeaders(new DefaultFullHttpResponse(HTTP_1_1, status, takeUnsent()));
    HttpUtil.setContentLength(response, length);
    return response;
  }

  private static HttpResponse withHeaders(HttpResponse response) {
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, "application/json; charset=utf-8")
        .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
        .set(HttpHeaderNames.CONNECTION, "close");
    if (response.status().equals(UNAUTHORIZED)) {
      response.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
    } else if (response.status().equals(METHOD_NOT_ALLOWED)) {
      response.headers().set(HttpHeaderNames.ALLOW, "POST");
    } else if (response.status().equals(SERVICE_UNAVAILABLE)) {
      response.headers().set(HttpHeaderNames.RETRY_AFTER, "1");
    }
    return response;
  }

  /** The client closes first: a close with its body still arriving would cost it the answer. */
  private void end(HttpResponseStatus status, Object last) {
    ChannelFuture sent = client.writeAndFlush(last).addListener(done -> client.shutdownOutput());
    boolean received = client.eventLoop().inEventLoop() || delivered(sent);
    if (client.isOpen()) {
      var linger =
          client.eventLoop().schedule(this::close, timeout.toMillis(), TimeUnit.MILLISECONDS);
      whenClosed(() -> linger.cancel(false));
    }
    if (logged) {
      double seconds = Duration.ofNanos(System.nanoTime() - started).toMillis() / 1000.0;
      Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
      log.accept(new LogLine(now, address, received ? status.code() : CLIENT_GONE, rows, seconds));
    }
  }

  private boolean delivered(ChannelFuture write) {
    if (write.awaitUninterruptibly(timeout.toMillis()) && write.isSuccess()) {
      return true;
    }
    client.close().awaitUninterruptibly();
    return false;
  }

  private void append(String text) {
    unsent.writeBytes(text.getBytes(UTF_8));
  }

  private ByteBuf takeUnsent() {
    ByteBuf bytes = Unpooled.wrappedBuffer(unsent.toByteArray());
    unsent.reset();
    return bytes;
  }

  /** What is logged of a request. It has nothing that the client wrote, which may be a key. */
  private record LogLine(Instant time, String client, int status, long rows, double seconds)
      implements Result {

    private static final Fields<LogLine> FIELDS =
        new Fields<LogLine>()
            .text("time", LogLine::time)
            .text("client", LogLine::client)
            .count("status", LogLine::status)
            .count("rows", LogLine::rows)
            .seconds(LogLine::seconds);

    @Override
    public Map<String, Object> fields() {
      return FIELDS.values(this);
    }

    @Override
    public String text() {
      return FIELDS.fill("${time} ${client} status ${status}, rows ${rows}, ${seconds} s", this);
    }
  }
}
