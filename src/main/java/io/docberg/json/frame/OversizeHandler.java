package io.docberg.json.frame;

import io.docberg.json.InvalidRecord;
import io.docberg.json.Window;
import java.io.IOException;

/**
 * Streams the records that are over the document size limit, which are otherwise rejected. A cursor
 * moves past those that the handler accepts.
 */
public interface OversizeHandler {
  /** Reads exactly one value, from the window's position. If it is bad, a reject follows. */
  void consume(Window window) throws IOException, InvalidRecord;

  /** The consumed value is a good record. */
  void accept() throws IOException;
}
