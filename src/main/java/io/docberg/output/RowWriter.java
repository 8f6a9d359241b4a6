package io.docberg.output;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import org.apache.commons.io.function.IOConsumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;

/** Writes rows to one file, in one format. */
public record RowWriter(IOConsumer<InternalRow> rows, Closeable file) implements Closeable {
  /** Creates a file on the given file system, which alone has the call's keys. */
  @FunctionalInterface
  public interface Factory extends Serializable {
    RowWriter create(FileSystem fileSystem, Path path) throws IOException;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
