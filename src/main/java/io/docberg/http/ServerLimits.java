package io.docberg.http;

import java.time.Duration;

/**
 * What a server puts up with.
 *
 * @param running how many requests may run at once
 * @param timeout how long a client may take to send its request, or to take a piece of its answer
 * @param grace how long a server that is stopping lets running requests go on
 */
record ServerLimits(int running, Duration timeout, Duration grace) {
  /** The grace and the clean-up after it fit into the 30 seconds that Kubernetes gives. */
  static final ServerLimits USUAL =
      new ServerLimits(32, Duration.ofSeconds(60), Duration.ofSeconds(15));
}
