package io.docberg.ingest;

import io.docberg.error.Message;

/** Hears how a read goes. Called from any thread. */
public interface ReadListener {
  void warn(String message);

  /** Only a door with terms of its own for options need override this. */
  default void warn(Message message) {
    warn(message.toString());
  }

  void progress(String subject, long bytes, long totalBytes, long records);

  void finished(String subject);
}
