package io.docberg.records.changes;

import io.docberg.json.InvalidRecord;
import io.docberg.json.normalize.Document;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells what the events of one kind of log do. */
public interface ChangeReader {
  /**
   * What an event does to one document. Its documents hold until the next is read.
   *
   * @param key has the fields of the id
   * @param idFields those fields, if the log names them
   * @param document the whole document afterwards; null if it is deleted
   * @param position text that sorts as the events happened
   */
  record ChangeEvent(
      Document key, List<String> idFields, @Nullable Document document, String position) {}

  /**
   * Gives nothing for an event that changes no document.
   *
   * @throws InvalidRecord if the event cannot be applied
   * @throws DocbergException if it empties or takes away the whole source
   */
  Optional<ChangeEvent> read(Document event) throws InvalidRecord;
}
