package io.docberg.table.io;

import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.InternalRow;

/** Rows that can be read again and again, so that they can be written a column at a time. */
public interface HeldRows {
  int count();

  /** It holds until another is asked for. */
  InternalRow at(int row);

  /**
   * Copies a column of longs or texts into a page, in Parquet's plain encoding. It may stop at any
   * row, and must at a null or before the page reaches a position. The page has a word past that.
   *
   * @return the first row that was not copied
   */
  int copyPlain(int column, int from, int to, ByteBuffer page, int limit);
}
