package io.docberg.job.command;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.util.SignalUtils;

/** Lets a command that runs until it is told to stop end in its own time, and with status 0. */
public final class StopSignal {
  private StopSignal() {}

  /**
   * A latch that opens at the first SIGTERM or SIGINT. A second one ends the process as usual. A
   * shutdown hook would not do, since Spark's own stops the session beside it.
   */
  public static CountDownLatch listen() {
    CountDownLatch stop = new CountDownLatch(1);
    for (String signal : List.of("TERM", "INT")) {
      SignalUtils.register(
          signal,
          () -> {
            boolean first = stop.getCount() > 0;
            stop.countDown();
            return first;
          });
    }
    return stop;
  }
}
