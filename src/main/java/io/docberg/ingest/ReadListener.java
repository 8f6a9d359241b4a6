package io.docberg.ingest;

import io.docberg.error.Message;

/** Hears how a read goes. Called from any thread. */
public interface ReadListener {
  /** Something that the user should know although the job goes on. */
  void warn(String message);

  /** Only a door with terms of its own for options need override this. */
  default void warn(Message message) {
    warn(message.toString());
  }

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
