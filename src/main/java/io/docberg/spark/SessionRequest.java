package io.docberg.spark;

import java.util.Map;
import java.util.Optional;

/**
 * What a user says about the Spark session.
 *
 * @param warehouse the embedded catalog's folder
 * @param catalogDatabase the embedded catalog's SQLite file
 * @param settings Spark settings, which win over those that spark-submit passes on
 */
public record SessionRequest(
    Optional<String> warehouse, Optional<String> catalogDatabase, Map<String, String> settings) {

  public SessionRequest {
    settings = Map.copyOf(settings);
  }
}
