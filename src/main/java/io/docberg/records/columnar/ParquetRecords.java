package io.docberg.records.columnar;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Reads a range of a Parquet file row by row, for encodings that the vectorized reader lacks. */
final class ParquetRecords implements ColumnarFile {
  private final String name;
  private final NanosecondColumns nanoseconds;
  private final ParquetReader<InternalRow> reader;
  private InternalRow row = InternalRow.empty();

  ParquetRecords(ParquetFooter.StoredInput input, ParquetFooter footer, long start, long end)
      throws IOException {
    StructType stored = footer.sparkSchema().asNullable();
    this.name = footer.name();
    this.nanoseconds = new NanosecondColumns(footer, stored);
    Configuration settings = ParquetFooter.settings();
    settings.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), stored.json());
    ParquetReader.Builder<InternalRow> builder =
        new ParquetReader.Builder<>(input) {
          @Override
          protected ReadSupport<InternalRow> getReadSupport() {
            return new ParquetReadSupport(
                Option.empty(), false, footer.dates(), footer.int96Times());
          }
        };
    this.reader =
        builder.withConf(settings).withFileRange(start, end).usePageChecksumVerification().build();
  }

  @Override
  public StructType schema() {
    return nanoseconds.schema();
  }

  @Override
  public boolean next() {
    try {
      InternalRow next = reader.read();
      row = next == null ? row : next;
      return next != null;
    } catch (IOException | RuntimeException e) {
      throw Damage.explain(name, "Parquet", e);
    }
  }

  @Override
  public InternalRow record() {
    return nanoseconds.asText(row);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
