package io.docberg.job.watch;

import io.docberg.source.SourceFile;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;

/** Tells which local files have stopped growing: those that nothing has written to for a while. */
final class QuietPeriod {
  static final Duration LONGEST_QUIET = Duration.ofMinutes(1);

  private final Duration quiet;

  /** When each file that was written lately counts as whole. */
  private Map<SourceFile, Instant> due = Map.of();

  QuietPeriod(Duration interval) {
    this.quiet = ObjectUtils.min(interval, LONGEST_QUIET);
  }

  /** The files that must wait, each with the time until which. */
  Map<SourceFile, Instant> waiting(List<SourceFile> files, Instant now) {
    Instant lately = now.minus(quiet);
    Map<SourceFile, Instant> young = new HashMap<>();
    for (SourceFile file : files) {
      file.lastWritten()
          .filter(lately::isBefore)
          // A time in the future is from another machine's clock, and counts from now.
          .ifPresent(
              written ->
                  young.put(
                      file, due.getOrDefault(file, ObjectUtils.min(written, now).plus(quiet))));
    }
    due = young;
    return young.entrySet().stream()
        .filter(file -> file.getValue().isAfter(now))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
