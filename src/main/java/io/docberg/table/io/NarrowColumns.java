package io.docberg.table.io;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties;
import org.apache.iceberg.shaded.org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.data.SparkParquetWriters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The columns on one side of a {@link WideColumn}, which Iceberg and Parquet encode as usual. */
final class NarrowColumns {
  private final int first;
  private final DataType[] types;
  private final InternalRow own;
  private final MessageType parquet;
  private final ParquetSettings settings;
  private final ParquetValueWriter<InternalRow> encoder;
  private ColumnChunkPageWriteStore pages;
  private ColumnWriteStore columns;

  /**
   * For the columns of a table from one position to before another, of which there is one or more.
   */
  NarrowColumns(Schema table, int from, int to, ParquetSettings settings) {
    Schema schema = new Schema(table.columns().subList(from, to));
    StructType spark = SparkSchemaUtil.convert(schema);
    this.first = from;
    this.types = Stream.of(spark.fields()).map(StructField::dataType).toArray(DataType[]::new);
    this.own = new GenericInternalRow(types.length);
    this.parquet = ParquetSchemaUtil.convert(schema, WideParquetFile.ROOT);
    this.settings = settings;
    this.encoder = SparkParquetWriters.buildWriter(schema, parquet, spark);
    startRowGroup();
  }

  void add(InternalRow row) {
    for (int column = 0; column < types.length; column++) {
      own.update(
          column, row.isNullAt(first + column) ? null : row.get(first + column, types[column]));
    }
    encoder.write(0, own);
    columns.endRecord();
  }

  long bufferedBytes() {
    return columns.getBufferedSize();
  }

  /** Gives up the pages of the rows so far. */
  ColumnChunkPageWriteStore endRowGroup() {
    ColumnChunkPageWriteStore full = pages;
    columns.flush();
    columns.close();
    startRowGroup();
    return full;
  }

  Stream<FieldMetrics<?>> metrics() {
    return encoder.metrics();
  }

  private void startRowGroup() {
    ParquetProperties properties = settings.columns();
    pages =
        new ColumnChunkPageWriteStore(
            new WholePages(settings.level()),
            parquet,
            properties.getAllocator(),
            properties.getColumnIndexTruncateLength());
    columns = properties.newColumnWriteStore(parquet, pages, pages);
    encoder.setColumnStore(columns);
  }

  private record WholePages(int level) implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      return BytesInput.from(Zstd.compress(page.toByteArray(), level));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.ZSTD;
    }

    @Override
    public void release() {}
  }
}
