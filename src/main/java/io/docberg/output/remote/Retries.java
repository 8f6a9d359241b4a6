package io.docberg.output.remote;

import io.docberg.error.DocbergException;
import io.docberg.error.Retry;
import io.docberg.error.Warnings;
import io.docberg.output.remote.RemoteFailure.FailureKind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.function.FailableSupplier;

/** Repeats a request to the warehouse for as long as its failures are transient. */
public record Retries(Backoff backoff, BearerTokens tokens, Warnings warnings) {
  /** The first result of {@code attempt}; {@code what} completes "Cannot ..." if none comes. */
  <T> T run(String what, FailableSupplier<T, RemoteFailure> attempt) {
    try {
      return Retry.run((failure, earlier) -> pauseAfter(what, failure, earlier), attempt);
    } catch (RemoteFailure failure) {
      throw explain(what, failure, "");
    }
  }

  /** Gives a statement whose answer was lost the time to finish on the server. */
  void awaitInFlight() {
    warnings.warn(
        "A chunk got no answer and is not in the table. Waiting %d s in case it is still loading.",
        backoff.cap().toSeconds());
    Retry.sleep(backoff.cap());
  }

  private Optional<Duration> pauseAfter(String what, Exception thrown, List<Exception> earlier) {
    int failures = earlier.size() + 1;
    if (!(thrown instanceof RemoteFailure failure) || failure.kind() == FailureKind.FINAL) {
      return Optional.empty();
    } else if (isUnauthorized(failure)
        && failures > 1
        && isUnauthorized(earlier.get(failures - 2))) {
      throw explain(
          what, failure, "\nA fresh token was refused too. Check what --token-command prints.");
    } else if (failures >= backoff.attempts()) {
      throw explain(what, failure, "\nThat was the last of " + failures + " attempts.");
    } else if (isUnauthorized(failure)) {
      tokens.discard();
      return Optional.of(Duration.ZERO);
    }
    Duration pause = backoff.pauseAfter(failures);
    warnings.warn(
        "Cannot %s: %s\nTrying again in %d s.", what, failure.getMessage(), pause.toSeconds());
    return Optional.of(pause);
  }

  private static boolean isUnauthorized(Exception failure) {
    return failure instanceof RemoteFailure remote && remote.kind() == FailureKind.UNAUTHORIZED;
  }

  private static DocbergException explain(String what, RemoteFailure failure, String ending) {
    return DocbergException.other("Cannot " + what + ": " + failure.getMessage() + ending, failure);
  }
}
