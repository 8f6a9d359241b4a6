package io.docberg.output.remote;

import io.docberg.error.DocbergException;
import io.docberg.error.Warnings;
import io.docberg.output.remote.RemoteFailure.Outlook;
import java.time.Duration;
import java.util.function.IntFunction;
import org.apache.commons.lang3.function.FailableSupplier;

/**
 * Repeats a step for as long as its setbacks may pass.
 *
 * @param patience the time that an unanswered statement is given to take effect
 */
public record Retries(
    int attempts,
    IntFunction<Duration> pauseAfter,
    Duration patience,
    BearerTokens tokens,
    Warnings warnings) {

  /** The first result of {@code attempt}; {@code what} completes "Cannot ..." if none comes. */
  <T> T run(String what, FailableSupplier<T, RemoteFailure> attempt) {
    boolean renewed = false;
    for (int failures = 1; ; failures++) {
      try {
        return attempt.get();
      } catch (RemoteFailure setback) {
        String failure = "Cannot " + what + ": " + setback.getMessage();
        boolean unauthorized = setback.outlook() == Outlook.UNAUTHORIZED;
        if (setback.outlook() == Outlook.FINAL) {
          throw DocbergException.other(failure, setback);
        } else if (unauthorized && renewed) {
          throw DocbergException.other(
              failure + "\nA fresh token was refused too. Check what --token-command prints.",
              setback);
        } else if (failures >= attempts) {
          throw DocbergException.other(
              failure + "\nThat was the last of " + failures + " attempts.", setback);
        }
        renewed = unauthorized;
        if (unauthorized) {
          tokens.discard();
        } else {
          Duration pause = pauseAfter.apply(failures);
          warnings.warn(failure + "\nTrying again in " + pause.toSeconds() + " s.");
          sleep(pause);
        }
      }
    }
  }

  /** Gives a statement whose answer was lost the time to finish on the server. */
  void awaitStragglers() {
    warnings.warn(
        "A chunk got no answer and is not in the table. Waiting %d s in case it is still loading."
            .formatted(patience.toSeconds()));
    sleep(patience);
  }

  private static void sleep(Duration pause) {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      throw DocbergException.cancelled(e);
    }
  }
}
