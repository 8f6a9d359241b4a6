package io.docberg.job.command;

import io.docberg.error.Message;
import java.util.Map;
import org.apache.commons.collections4.map.LRUMap;

/** Passes a warning on unless it was given lately, for work that is done again and again. */
public final class DistinctWarnings implements Reporter {
  private static final int REMEMBERED = 200;

  private final Reporter reporter;
  private final Map<String, Boolean> said = new LRUMap<>(REMEMBERED);

  private DistinctWarnings(Reporter reporter) {
    this.reporter = reporter;
  }

  public static JobContext in(JobContext context) {
    return new JobContext(
        context.session(), context.hadoop(), new DistinctWarnings(context.reporter()));
  }

  @Override
  public void warn(Message message) {
    if (isNews(message.toString())) {
      reporter.warn(message);
    }
  }

  @Override
  public void progress(String subject, long bytes, long totalBytes, long records) {
    reporter.progress(subject, bytes, totalBytes, records);
  }

  @Override
  public void finished(String subject) {
    reporter.finished(subject);
  }

  private synchronized boolean isNews(String message) {
    return said.put(message, true) == null;
  }
}
