package io.docberg.error;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.function.FailableSupplier;

/** The one retry loop. A {@link Policy} says which failures are retried, how often and how soon. */
public final class Retry {
  /** Decides what follows a failed attempt. */
  @FunctionalInterface
  public interface Policy {
    /**
     * The pause before the next attempt, or nothing to have the failure thrown. It may also throw
     * an explanation of its own.
     *
     * @param earlier the failures of the attempts before this one, oldest first
     */
    Optional<Duration> pauseAfter(Exception failure, List<Exception> earlier);
  }

  private Retry() {}

  /** Retries some failures without a pause. */
  public static Policy immediately(int attempts, Predicate<Exception> retryable) {
    return (failure, earlier) ->
        earlier.size() + 1 < attempts && retryable.test(failure)
            ? Optional.of(Duration.ZERO)
            : Optional.empty();
  }

  /** The result of the first attempt that succeeds. */
  public static <T, E extends Exception> T run(Policy policy, FailableSupplier<T, E> attempt)
      throws E {
    List<Exception> failures = new ArrayList<>();
    while (true) {
      try {
        return attempt.get();
      } catch (Exception failure) { // Spark throws checked exceptions that it does not declare.
        Optional<Duration> pause = policy.pauseAfter(failure, failures);
        if (pause.isEmpty()) {
          throw failure;
        }
        sleep(pause.get());
        failures.add(failure);
      }
    }
  }

  /** Waits, and fails if the job is cancelled meanwhile. */
  public static void sleep(Duration pause) {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      throw DocbergException.cancelled(e);
    }
  }
}
