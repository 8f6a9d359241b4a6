package io.docberg.job.push;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Reporter;
import java.time.Duration;

/** Repeats a step for as long as its setbacks may pass. */
final class Retries {
  private final Backoff backoff;
  private final BearerTokens tokens;
  private final Reporter reporter;

  /** One try at a step. */
  @FunctionalInterface
  interface Attempt<T> {
    T run() throws Setback;
  }

  Retries(Backoff backoff, BearerTokens tokens, Reporter reporter) {
    this.backoff = backoff;
    this.tokens = tokens;
    this.reporter = reporter;
  }

  /** The first result of {@code attempt}; {@code what} completes "Cannot ..." if none comes. */
  <T> T run(String what, Attempt<T> attempt) {
    boolean renewed = false;
    for (int failures = 1; ; failures++) {
      try {
        return attempt.run();
      } catch (Setback setback) {
        String failure = "Cannot " + what + ": " + setback.getMessage();
        boolean unauthorized = setback.kind() == Setback.Kind.UNAUTHORIZED;
        if (setback.kind() == Setback.Kind.FINAL) {
          throw DocbergException.other(failure, setback);
        } else if (unauthorized && renewed) {
          throw DocbergException.other(
              failure + "\nA fresh token was refused too. Check what --token-command prints.",
              setback);
        } else if (failures >= backoff.attempts()) {
          throw DocbergException.other(
              failure + "\nThat was the last of " + failures + " attempts.", setback);
        }
        renewed = unauthorized;
        if (unauthorized) {
          tokens.discard();
        } else {
          Duration pause = backoff.pauseAfter(failures);
          reporter.warn(failure + "\nTrying again in " + pause.toSeconds() + " s.");
          sleep(pause);
        }
      }
    }
  }

  /** Gives a statement whose answer was lost the time to finish on the server. */
  void awaitStragglers() {
    reporter.warn(
        "A chunk got no answer and is not in the table. Waiting %d s in case it is still loading."
            .formatted(backoff.cap().toSeconds()));
    sleep(backoff.cap());
  }

  /** The failure of a push whose thread was interrupted, which stays interrupted. */
  static DocbergException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return DocbergException.other("Cannot go on with the push: it was interrupted.", cause);
  }

  private static void sleep(Duration pause) {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }
}
