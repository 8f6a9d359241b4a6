package io.docberg.layout;

import io.docberg.source.range.OpenRange;
import java.io.IOException;
import java.io.Serializable;

/** Turns ranges into rows of a table. It is made on the driver and opened once in each task. */
@FunctionalInterface
public interface RowSource extends Serializable {
  RangeReader open(RowSink sink);

  /** Reads the member that a range is at, into the sink that it was opened with. */
  @FunctionalInterface
  interface RangeReader {
    void read(OpenRange range) throws IOException;
  }
}
