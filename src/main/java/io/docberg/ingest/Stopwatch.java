package io.docberg.ingest;

/** Times a job for its receipt, from the moment that it is made. */
public final class Stopwatch {
  private final long startNanos = System.nanoTime();

  /** The seconds so far, to the millisecond. */
  public double seconds() {
    return Math.round((System.nanoTime() - startNanos) / 1e6) / 1e3;
  }
}
