package io.docberg.records.columnar;

import io.docberg.source.OpenRange;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Reads a range of a Parquet file with Spark's vectorized reader. */
public final class ParquetRows implements ColumnarFile {
  private static final int MAX_BATCH_ROWS = 4096;
  private static final long BATCH_BYTES = 16 << 20;

  private final SeekableInputStream stream;
  private final ParquetFooter footer;
  private final StructType stored;
  private final NanosecondColumns nanoseconds;
  private final VectorizedParquetRecordReader reader;
  private boolean started;

  private ParquetRows(SeekableInputStream stream, ParquetFooter footer) {
    this.stream = stream;
    this.footer = footer;
    this.stored = footer.sparkSchema().asNullable();
    this.nanoseconds = new NanosecondColumns(footer, stored);

    RebaseSpec dates = footer.dates();
    RebaseSpec int96 = footer.int96Times();
    this.reader =
        new VectorizedParquetRecordReader(
            null,
            dates.mode().toString(),
            dates.timeZone(),
            int96.mode().toString(),
            int96.timeZone(),
            false,
            batchRows(footer));
  }

  /** Opens a file for the row groups centered in its range. */
  public static ColumnarFile open(OpenRange.Seekable file) throws IOException {
    ParquetFooter.StoredInput input =
        new ParquetFooter.StoredInput(file.name(), file.fileSystem(), file.path(), file.size());
    SeekableInputStream stream = input.newStream();
    try {
      ParquetFooter footer = ParquetFooter.read(input, stream, file.start(), file.end());
      footer.requireKnownCodecs();
      if (footer.suitsVectors()) {
        return new ParquetRows(stream, footer);
      }
      stream.close();
      return new ParquetRecords(input, footer, file.start(), file.end());
    } catch (RuntimeException e) {
      stream.close();
      throw e;
    }
  }

  /** Fewer rows a batch where rows are large, as whole documents can be. */
  private static int batchRows(ParquetFooter footer) {
    long rowBytes = 1;
    for (BlockMetaData group : footer.metadata().getBlocks()) {
      rowBytes = Math.max(rowBytes, group.getTotalByteSize() / Math.max(1, group.getRowCount()));
    }
    return (int) Math.max(1, Math.min(MAX_BATCH_ROWS, BATCH_BYTES / rowBytes));
  }

  @Override
  public StructType schema() {
    return nanoseconds.schema();
  }

  @Override
  public boolean next() {
    try {
      if (!started) {
        start();
      }
      return reader.nextKeyValue();
    } catch (IOException | InterruptedException | RuntimeException e) {
      throw Damage.explain(footer.name(), "Parquet", e);
    }
  }

  private void start() throws IOException, InterruptedException {
    started = true;
    Configuration settings = ParquetFooter.settings();
    settings.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), stored.json());
    // Given the stream and the footer, the reader never opens this file. The real path would make
    // Hadoop look up a shared file system, which does not have this call's keys.
    Path unopened = new Path("file:///parquet");
    reader.initialize(
        new FileSplit(unopened, 0, Long.MAX_VALUE, new String[0]),
        new TaskAttemptContextImpl(settings, new TaskAttemptID()),
        Option.apply(
            HadoopInputFile.fromStatus(new FileStatus(0, false, 0, 0, 0, unopened), settings)),
        Option.apply(stream),
        Option.apply(footer.metadata()));
  }

  @Override
  public InternalRow row() {
    return nanoseconds.asText((InternalRow) reader.getCurrentValue());
  }

  @Override
  public void close() throws IOException {
    try (stream) {
      reader.close();
    }
  }
}
