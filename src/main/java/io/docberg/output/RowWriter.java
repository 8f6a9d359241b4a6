package io.docberg.output;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;

/** Writes rows to one file, in one format. */
public interface RowWriter extends Closeable {
  void write(InternalRow row) throws IOException;

  /** Creates a file on the given file system, which alone has the call's keys. */
  @FunctionalInterface
  interface Factory extends Serializable {
    RowWriter create(FileSystem fileSystem, Path path) throws IOException;
  }
}
