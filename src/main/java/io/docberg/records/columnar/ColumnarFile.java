package io.docberg.records.columnar;

import java.io.Closeable;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** An open Parquet, ORC or Avro file. */
public interface ColumnarFile extends Closeable {
  /**
   * The metadata key that marks a column of nanosecond timestamps, which Spark has no type for and
   * which are read as ISO text. Its value tells whether they are instants or local times.
   */
  String NANOSECONDS_IN_UTC = "docberg.nanoseconds-in-utc";

  StructType schema();

  /**
   * Moves to the next row of the byte range that the file was opened for. Ranges that tile a file
   * yield each of its rows once.
   */
  boolean next() throws IOException;

  /** The current row, which holds until the next is read. */
  InternalRow row();
}
