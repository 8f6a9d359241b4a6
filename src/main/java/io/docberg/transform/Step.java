package io.docberg.transform;

import io.docberg.json.InvalidRecord;
import java.io.IOException;

/** One thing that happens to each record. An instance serves one thread. */
@FunctionalInterface
public interface Step {
  /**
   * Does it.
   *
   * @return false if the record goes no further, and the step has counted and ended it
   * @throws InvalidRecord if the record is to be a reject
   */
  boolean apply(RecordState state) throws IOException, InvalidRecord;
}
