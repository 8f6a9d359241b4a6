package io.docberg.job.command;

import io.docberg.ingest.read.ReadListener;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** Where a job tells what is not its result. Called from any thread. */
public interface Reporter extends ReadListener {
  /**
   * For a job that runs until it is told to stop, a latch that opens then. Nothing where results
   * show only after the job has ended, as in SQL.
   */
  default Optional<CountDownLatch> stopSignal() {
    return Optional.empty();
  }
}
