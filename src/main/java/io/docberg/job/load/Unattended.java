package io.docberg.job.load;

import io.docberg.ingest.Mishaps;
import io.docberg.source.FileFilter;
import java.util.Map;

/**
 * What a load is told for running with nobody to ask.
 *
 * @param datasets the requests for the datasets of an export that have options of their own
 */
public record Unattended(FileFilter filter, Mishaps mishaps, Map<String, LoadRequest> datasets) {
  public static final Unattended USUAL = new Unattended(FileFilter.ALL, Mishaps.USUAL, Map.of());

  public Unattended {
    datasets = Map.copyOf(datasets);
  }
}
