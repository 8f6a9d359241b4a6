package io.docberg.cli;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.error.Secrets;
import io.docberg.job.command.Reporter;
import io.docberg.job.command.StopSignal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Standard output and standard error, shared by results, warnings and progress. */
final class Console implements Reporter {
  private static final Duration BAR_INTERVAL = Duration.ofMillis(200);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(15);

  /** A bar that wrapped could not be drawn over. */
  private static final int BAR_WIDTH = 79;

  private final Writer out;
  private final PrintWriter err;
  private final boolean terminal;
  private final InstantSource clock;
  private final Map<String, ProgressBar> subjects = new HashMap<>();
  private final Set<String> running = new HashSet<>();
  private Instant started = Instant.MIN;
  private Instant shown = Instant.MIN;
  private boolean barIsDrawn;
  private Secrets secrets = Secrets.NONE;

  Console(Writer out, Writer err, boolean terminal, InstantSource clock) {
    this.out = out;
    this.err = new PrintWriter(err, true);
    this.terminal = terminal;
    this.clock = clock;
  }

  /** Sets what is kept out of standard error. */
  synchronized void hide(Secrets known) {
    secrets = known;
  }

  /**
   * What kills one of Spark's threads fails the job too, and is explained there. So its stack trace
   * is shown only on request, and then without secrets, which the JVM's own handler would print.
   */
  Thread.UncaughtExceptionHandler uncaughtHandler(boolean verbose) {
    return (thread, thrown) -> {
      if (verbose) {
        tell("The thread " + thread.getName() + " failed: " + ExceptionUtils.getStackTrace(thrown));
      }
    };
  }

  /** Writes a line to standard output. */
  synchronized void print(String line) {
    eraseBar();
    try {
      out.append(line).append('\n').flush();
    } catch (IOException e) {
      throw DocbergException.explain("write to standard output", e);
    }
  }

  /** Writes a line to standard error. */
  synchronized void tell(String line) {
    eraseBar();
    err.println(secrets.hide(line));
  }

  @Override
  public void warn(Message warning) {
    tell("Warning: " + warning);
  }

  @Override
  public Optional<CountDownLatch> stopSignal() {
    return Optional.of(StopSignal.listen());
  }

  @Override
  public synchronized void progress(String subject, long bytes, long totalBytes, long records) {
    Instant now = clock.instant();
    if (subjects.isEmpty()) {
      started = now;
      shown = now;
    }
    subjects.put(subject, new ProgressBar(bytes, totalBytes, records));
    running.add(subject);
    if (now.isBefore(shown.plus(terminal ? BAR_INTERVAL : LOG_INTERVAL))) {
      return;
    }
    shown = now;
    ProgressBar all = subjects.values().stream().reduce(ProgressBar::plus).orElseThrow();
    Duration elapsed = Duration.between(started, now);
    if (terminal) {
      String bar = all.bar(elapsed);
      err.append('\r').append(bar, 0, Math.min(bar.length(), BAR_WIDTH)).append("\033[K").flush();
      barIsDrawn = true;
    } else {
      String what = subjects.size() == 1 ? subject : subjects.size() + " datasets";
      tell(what + ": " + all.figures(elapsed));
    }
  }

  @Override
  public synchronized void finished(String subject) {
    running.remove(subject);
    if (running.isEmpty()) {
      subjects.clear();
      eraseBar();
    }
  }

  private void eraseBar() {
    if (barIsDrawn) {
      err.append("\r\033[K").flush();
      barIsDrawn = false;
    }
  }
}
