package io.docberg.table.io;

import java.io.IOException;
import org.apache.iceberg.StructLike;
import org.apache.spark.sql.catalyst.InternalRow;

/** Takes rows for one partition at a time. */
interface PartitionSink {
  /** Sends the rows that follow to this partition. */
  void switchTo(StructLike partition) throws IOException;

  /** The caller may reuse the row and its buffers. */
  void write(InternalRow row) throws IOException;
}
