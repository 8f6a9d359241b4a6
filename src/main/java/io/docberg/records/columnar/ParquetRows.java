package io.docberg.records.columnar;

import io.docberg.source.range.OpenRange;
import io.docberg.spark.version.MinorApi;
import io.docberg.spark.version.ParquetSource;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.types.StructType;

/** Reads a range of a Parquet file with Spark's vectorized reader. */
public final class ParquetRows implements ColumnarFile {
  private static final int MAX_BATCH_ROWS = 4096;
  private static final long BATCH_BYTES = 16 << 20;

  private final ParquetSource source;
  private final ParquetFooter footer;
  private final StructType stored;
  private final NanosecondColumns nanoseconds;
  private final VectorizedParquetRecordReader reader;
  private boolean started;

  private ParquetRows(ParquetSource source, ParquetFooter footer) {
    this.source = source;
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
        return new ParquetRows(
            new ParquetSource(
                file.fileSystem(), file.path(), file.size(), stream, footer.metadata()),
            footer);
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

  @Override
  public long count() {
    return footer.metadata().getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  private void start() throws IOException, InterruptedException {
    started = true;
    Configuration settings = ParquetFooter.settings();
    settings.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), stored.json());
    MinorApi.start(reader, source, settings);
  }

  @Override
  public InternalRow record() {
    return nanoseconds.asText((InternalRow) reader.getCurrentValue());
  }

  @Override
  public void close() throws IOException {
    SeekableInputStream stream = source.stream();
    try (stream) {
      reader.close();
    }
  }
}
