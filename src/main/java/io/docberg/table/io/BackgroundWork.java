package io.docberg.table.io;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.util.ThreadUtils;

/** Does a task's work in order, on a thread of its own if a core is spare, and else at once. */
final class BackgroundWork implements AutoCloseable {
  private static final int MOST_WAITING_BYTES = 24 << 20;

  private record PendingWork(Future<?> done, long bytes) {}

  private final ExecutorService thread;
  private final Deque<PendingWork> waiting = new ArrayDeque<>();
  private long waitingBytes;

  BackgroundWork(boolean spareCore) {
    this.thread =
        spareCore
            ? ThreadUtils.newDaemonSingleThreadExecutor("docberg-write-behind")
            : MoreExecutors.newDirectExecutorService();
  }

  /** Hands over work that holds so much memory, and throws what earlier work has thrown. */
  void add(IORunnable work, long bytes) throws IOException {
    waiting.add(
        new PendingWork(
            thread.submit(
                () -> {
                  work.run();
                  return bytes;
                }),
            bytes));
    waitingBytes += bytes;
    while (!waiting.isEmpty()
        && (waitingBytes > MOST_WAITING_BYTES || waiting.element().done().isDone())) {
      await(waiting.remove());
    }
  }

  /** Returns when all work is done. */
  void drain() throws IOException {
    while (!waiting.isEmpty()) {
      await(waiting.remove());
    }
  }

  /** Drops the work that waits, and returns when the thread has ended. */
  @Override
  public void close() {
    waiting.forEach(pending -> pending.done().cancel(false));
    thread.shutdown();
    Uninterruptibles.awaitTerminationUninterruptibly(thread);
  }

  private void await(PendingWork pending) throws InterruptedIOException {
    try {
      pending.done().get();
      waitingBytes -= pending.bytes();
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(Objects.requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the write was cancelled");
    }
  }
}
