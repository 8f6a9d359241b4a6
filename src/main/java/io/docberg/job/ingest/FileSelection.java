package io.docberg.job.ingest;

/** Which of the listed files a load takes. */
public enum FileSelection {
  /** Those that the table has not loaded. */
  NEW,
  ALL
}
