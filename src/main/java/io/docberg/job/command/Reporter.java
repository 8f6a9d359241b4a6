package io.docberg.job.command;

import io.docberg.ingest.ReadListener;

/** Where a job tells what is not its result. Called from any thread. */
public interface Reporter extends ReadListener {
  /** Something that the user should know although the job goes on. */
  @Override
  void warn(String message);

  /**
   * How far the reading for one subject, such as a table, has come.
   *
   * @param bytes source bytes read, as stored
   * @param totalBytes source bytes in all, or 0 where that is unknown
   */
  @Override
  default void progress(String subject, long bytes, long totalBytes, long records) {}

  /** No more progress follows for this subject. */
  @Override
  default void finished(String subject) {}
}
