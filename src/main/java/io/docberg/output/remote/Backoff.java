package io.docberg.output.remote;

import java.time.Duration;

/**
 * How long a push waits for a warehouse. Pauses double from {@code first} up to {@code cap}, which
 * is also the time that an unanswered statement is given to take effect.
 */
public record Backoff(Duration first, Duration cap, int attempts) {
  /** About five minutes in all, which covers a warehouse that has to start its compute. */
  public static final Backoff DEFAULT =
      new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30), 15);

  public Duration pauseAfter(int failures) {
    Duration pause = first.multipliedBy(1L << Math.min(failures - 1, 30));
    return pause.compareTo(cap) < 0 ? pause : cap;
  }
}
