package io.docberg.spark.version;

import java.io.IOException;
import org.apache.spark.sql.types.DataType;

/** Writes one of Spark's internal values. */
@FunctionalInterface
public interface TypedWriter {
  void write(Object value, DataType type) throws IOException;
}
