package io.docberg.job.load;

import io.docberg.ingest.FailurePolicy;
import io.docberg.job.command.Arguments;
import io.docberg.source.FileFilter;

/**
 * What a load is told for running with nobody to ask.
 *
 * @param datasets the options of single datasets of an export
 */
public record Unattended(FileFilter filter, FailurePolicy failurePolicy, DatasetOptions datasets) {
  public static final Unattended USUAL =
      new Unattended(FileFilter.ALL, FailurePolicy.USUAL, new DatasetOptions(Arguments.of()));
}
