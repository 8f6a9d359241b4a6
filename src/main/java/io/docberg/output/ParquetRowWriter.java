package io.docberg.output;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** Writes zstd Parquet as Spark does, but with standard timestamps in place of INT96. */
public final class ParquetRowWriter {
  private ParquetRowWriter() {}

  public static RowWriter open(FileSystem fileSystem, Path path, StructType schema)
      throws IOException {
    Configuration settings = new Configuration(false);
    ParquetWriteSupport.setSchema(schema, settings);
    settings.setBoolean(SQLConf.PARQUET_WRITE_LEGACY_FORMAT().key(), false);
    settings.setBoolean(SQLConf.PARQUET_FIELD_ID_WRITE_ENABLED().key(), false);
    // Only Spark 4.1 has a constant for this.
    settings.setBoolean("spark.sql.parquet.variant.annotateLogicalType.enabled", true);
    settings.set(SQLConf.PARQUET_OUTPUT_TIMESTAMP_TYPE().key(), "TIMESTAMP_MICROS");
    ParquetWriter<InternalRow> writer =
        new Builder(new ParquetOutput(() -> fileSystem.create(path)))
            .withConf(settings)
            .withCompressionCodec(CompressionCodecName.ZSTD)
            // A hundred rows between size checks, the default, may be gigabytes of documents.
            .withMinRowCountForPageSizeCheck(1)
            .withRowGroupSize(64L << 20)
            .build();
    return new RowWriter(writer::write, writer);
  }

  private static final class Builder extends ParquetWriter.Builder<InternalRow, Builder> {
    Builder(OutputFile file) {
      super(file);
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<InternalRow> getWriteSupport(Configuration settings) {
      // Left to its default, Spark 3.5 refuses days before 1582 and times before 1900.
      SQLConf calendar = new SQLConf();
      calendar.setConfString(SQLConf.PARQUET_REBASE_MODE_IN_WRITE().key(), "CORRECTED");
      return SQLConf.withExistingConf(calendar, ParquetWriteSupport::new);
    }
  }
}
