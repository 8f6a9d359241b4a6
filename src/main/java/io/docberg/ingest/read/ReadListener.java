package io.docberg.ingest.read;

import io.docberg.error.Warnings;

/** Hears how a read goes. Called from any thread. */
public interface ReadListener extends Warnings {

  /**
   * How far the reading for one subject, such as a table, has come.
   *
   * @param bytes source bytes read, as stored
   * @param totalBytes source bytes in all, or 0 where that is unknown
   */
  default void progress(String subject, long bytes, long totalBytes, long records) {}

  /** No more progress follows for this subject. */
  default void finished(String subject) {}
}
