package io.docberg.layout;

import io.docberg.source.range.OpenRange;
import java.io.IOException;
import java.io.Serializable;

/** Turns ranges into rows of a table. It is made on the driver and opened once in each task. */
public interface RowSource extends Serializable {
  RangeReader open(RowSink sink);

  /** The number of records that a read of a range's current member ends, without making any row. */
  long count(OpenRange range) throws IOException;

  /** Reads the member that a range is at, into the sink that it was opened with. */
  @FunctionalInterface
  interface RangeReader {
    void read(OpenRange range) throws IOException;
  }
}
