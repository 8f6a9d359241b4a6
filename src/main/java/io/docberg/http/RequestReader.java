package io.docberg.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_TIMEOUT;
import static io.netty.handler.codec.http.HttpResponseStatus.UNAUTHORIZED;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a connection's request, and refuses it or has it run. No byte of a body is kept before the
 * token is checked. It never waits: one thread reads for all connections.
 */
final class RequestReader extends SimpleChannelInboundHandler<HttpObject> {
  static final String EXECUTE = "/v1/spark-sql/execute";
  private static final String HEALTH = "/health";
  private static final int MAX_BODY = 1_000_000;

  private final AccessToken token;
  private final RunningRequests running;
  private final Reply reply;
  private final Duration timeout;

  /** Null once the request is read, after which whatever else arrives is dropped. */
  private @Nullable ByteArrayOutputStream body = new ByteArrayOutputStream();

  private @Nullable Future<?> deadline;

  RequestReader(AccessToken token, RunningRequests running, Reply reply, Duration timeout) {
    this.token = token;
    this.running = running;
    this.reply = reply;
    this.timeout = timeout;
  }

  @Override
  public void channelActive(ChannelHandlerContext connection) {
    Runnable late =
        () -> refuse(REQUEST_TIMEOUT, "Cannot read the request: it did not all arrive.");
    deadline = connection.executor().schedule(late, timeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void channelInactive(ChannelHandlerContext connection) {
    stopReading();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext connection, Throwable thrown) {
    reply.close();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext connection, HttpObject part) {
    if (body != null && part.decoderResult().isFailure()) {
      refuse(
          BAD_REQUEST,
          "Cannot read the request: it is not plain HTTP, or its headers are too long.");
    }
    if (body != null && part instanceof HttpRequest head) {
      route(head);
    }
    ByteArrayOutputStream form = body;
    if (form != null && part instanceof HttpContent content) {
      form.writeBytes(ByteBufUtil.getBytes(content.content()));
      if (form.size() > MAX_BODY) {
        refuseAsTooLarge();
      } else if (part instanceof LastHttpContent) {
        stopReading();
        running.start(form.toByteArray(), reply);
      }
    }
  }

  private void route(HttpRequest head) {
    String path = new QueryStringDecoder(head.uri()).rawPath();
    reply.answering(head.protocolVersion(), path.equals(EXECUTE));
    if (path.equals(HEALTH) && Set.of(HttpMethod.GET, HttpMethod.HEAD).contains(head.method())) {
      stopReading();
      running.reportHealth(reply);
    } else if (!path.equals(EXECUTE)) {
      refuse(
          NOT_FOUND,
          "Cannot answer: there are only POST %s and GET %s.".formatted(EXECUTE, HEALTH));
    } else if (!token.matches(head.headers().get(HttpHeaderNames.AUTHORIZATION, ""))) {
      refuse(
          UNAUTHORIZED,
          "Cannot run SQL: the token is missing or wrong. Send the header Authorization: Bearer TOKEN.");
    } else if (!head.method().equals(HttpMethod.POST)) {
      refuse(METHOD_NOT_ALLOWED, "Cannot run SQL: send it with POST, in the form field query.");
    } else if (HttpUtil.getContentLength(head, 0L) > MAX_BODY) {
      refuseAsTooLarge();
    } else if (HttpUtil.is100ContinueExpected(head)) {
      reply.sendContinue();
    }
  }

  private void refuseAsTooLarge() {
    refuse(
        REQUEST_ENTITY_TOO_LARGE,
        "Cannot run SQL: the request is over 1 MB. Send fewer statements at once, and load data from files.");
  }

  private void refuse(HttpResponseStatus status, String message) {
    stopReading();
    reply.fail(status, message);
  }

  private void stopReading() {
    body = null;
    if (deadline != null) {
      deadline.cancel(false);
    }
  }
}
