package io.docberg.spark.version;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.SeekableInputStream;

/**
 * An open Parquet file for Spark's vectorized reader. The reader must not see the real path: Hadoop
 * would look up a shared file system for it, which does not have this call's keys.
 */
public record ParquetSource(
    FileSystem fileSystem,
    Path path,
    long size,
    SeekableInputStream stream,
    ParquetMetadata footer) {
  private static final Path ALIAS = new Path("docberg:///parquet");

  FileSplit split() {
    return new FileSplit(ALIAS, 0, Long.MAX_VALUE, new String[0]);
  }

  /** Before Spark 4.1 the reader takes no stream, so these settings lead it to this file. */
  TaskAttemptContext resolving(Configuration settings) {
    JobConf carrier = new Carrier(settings, this);
    carrier.setClass("fs.docberg.impl", AliasFiles.class, FileSystem.class);
    carrier.setBoolean("fs.docberg.impl.disable.cache", true);
    carrier.setClassLoader(AliasFiles.class.getClassLoader());
    return new TaskAttemptContextImpl(carrier, new TaskAttemptID());
  }

  /** Settings are all that Hadoop gives a new file system. It passes a JobConf on uncopied. */
  private static final class Carrier extends JobConf {
    private final ParquetSource source;

    Carrier(Configuration settings, ParquetSource source) {
      super(settings);
      this.source = source;
    }
  }

  private static final class AliasFiles extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return ALIAS.getParent().toUri();
    }

    @Override
    public FileStatus getFileStatus(Path alias) {
      return new FileStatus(source().size, false, 0, 0, 0, alias);
    }

    @Override
    public FSDataInputStream open(Path alias, int bufferSize) throws IOException {
      return source().fileSystem.open(source().path);
    }

    private ParquetSource source() {
      return ((Carrier) getConf()).source;
    }
  }
}
