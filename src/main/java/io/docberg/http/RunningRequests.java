package io.docberg.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.INTERNAL_SERVER_ERROR;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static io.netty.handler.codec.http.HttpResponseStatus.UNPROCESSABLE_ENTITY;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.docberg.error.DocbergException;
import io.docberg.error.Secrets;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.SparkSession;

/** Runs each admitted request on a thread of its own, up to a limit, and words how it ended. */
final class RunningRequests implements AutoCloseable {
  /** How long cancelled requests get to delete their files and to answer. */
  private static final Duration CLEAN_UP = Duration.ofSeconds(10);

  private final SparkSession spark;
  private final ServerLimits limits;
  private final Set<RequestSession> sessions = ConcurrentHashMap.newKeySet();

  /** Spark keeps a job's settings with its thread, so no thread is kept for a second request. */
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          0,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("docberg-request-%d").build());

  RunningRequests(SparkSession spark, ServerLimits limits) {
    this.spark = spark;
    this.limits = limits;
  }

  synchronized void start(byte[] form, Reply reply) {
    if (threads.isShutdown()) {
      reply.fail(SERVICE_UNAVAILABLE, "Cannot run SQL: the server is stopping. Nothing was run.");
    } else if (sessions.size() >= limits.running()) {
      reply.fail(
          SERVICE_UNAVAILABLE,
          "Cannot run SQL: too many requests are running. Nothing was run; send it again later.");
    } else {
      RequestSession session = new RequestSession(spark);
      sessions.add(session);
      reply.whenClosed(session::cancel);
      threads.execute(() -> answer(session, form, reply));
    }
  }

  void reportHealth(Reply reply) {
    if (spark.sparkContext().isStopped()) {
      reply.fail(SERVICE_UNAVAILABLE, "Cannot run SQL: Spark has stopped. Restart the server.");
    } else {
      reply.send(OK, Map.of("status", "ok"));
    }
  }

  private void answer(RequestSession session, byte[] form, Reply reply) {
    Optional<Throwable> failure = Optional.empty();
    try {
      session.run(QueryForm.script(form), reply::row);
    } catch (Throwable thrown) { // Even without memory or stack, the client is to get an answer.
      failure = Optional.of(thrown);
    }
    // Before the answer ends, so that the client's next request finds its place free.
    sessions.remove(session);
    if (failure.isEmpty()) {
      reply.finish();
    } else if (session.isCancelled()) {
      reply.fail(
          INTERNAL_SERVER_ERROR,
          "Cannot finish: the server is stopping, and cancelled the request. Statements that had finished stay done.");
    } else {
      DocbergException explained = DocbergException.explain("run SQL", failure.get());
      reply.fail(status(explained), Secrets.NONE.hide(explained.message().toString()));
    }
  }

  private static HttpResponseStatus status(DocbergException failure) {
    return switch (failure.fault()) {
      case USAGE -> BAD_REQUEST;
      case DATA -> UNPROCESSABLE_ENTITY;
      case OTHER -> INTERNAL_SERVER_ERROR;
    };
  }

  @Override
  public void close() {
    synchronized (this) {
      threads.shutdown();
    }
    try {
      if (!threads.awaitTermination(limits.grace().toMillis(), TimeUnit.MILLISECONDS)) {
        sessions.forEach(RequestSession::cancel);
        threads.awaitTermination(CLEAN_UP.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
