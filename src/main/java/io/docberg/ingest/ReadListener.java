package io.docberg.ingest;

/** Hears how a read goes. Called from any thread. */
public interface ReadListener {
  void warn(String message);

  void progress(String subject, long bytes, long totalBytes, long records);

  void finished(String subject);
}
