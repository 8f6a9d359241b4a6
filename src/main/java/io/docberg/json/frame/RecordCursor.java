package io.docberg.json.frame;

import io.docberg.json.InvalidRecord;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/**
 * The records of one stream, which the caller pulls in order and may leave at any point. A record
 * that cannot be read and one that the caller turns down are rejected in the same way:
 *
 * <pre>{@code
 * while (cursor.next()) {
 *   try {
 *     use(cursor.record());
 *   } catch (InvalidRecord invalid) {
 *     reject(cursor.offset(), invalid.reason(), cursor.raw());
 *   }
 * }
 * }</pre>
 *
 * Damage past the record level is a {@code DocbergException}. Not for two threads.
 */
public interface RecordCursor<R> extends Closeable {
  /** The offset of a record that has none, such as a row of a Parquet file. */
  long NO_OFFSET = -1;

  /** Moves to the next record, good or bad; false at the end. */
  boolean next() throws IOException;

  /**
   * The current record, which holds until the next move.
   *
   * @throws InvalidRecord if it cannot be read
   */
  R record() throws IOException, InvalidRecord;

  /** Where the current record starts, in bytes from the start of the stream. */
  long offset();

  /** A copy of the current record's bytes, which are cut only past the document size limit. */
  byte[] raw();

  /** The id that the current record came with, if it is a row of an exported document table. */
  default Optional<String> givenId() {
    return Optional.empty();
  }

  /** Counts the records of a new cursor, good and bad, instead of reading them. */
  default long count() throws IOException {
    long count = 0;
    while (next()) {
      count++;
    }
    return count;
  }

  /** Frees what the cursor holds. The stream stays open. */
  @Override
  default void close() throws IOException {}
}
