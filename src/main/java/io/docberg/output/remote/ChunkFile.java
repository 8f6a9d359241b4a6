package io.docberg.output.remote;

import io.docberg.output.ParquetOutput;
import io.docberg.spark.version.MajorApi;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A chunk being written: {@code id} and {@code doc} rows in a local zstd Parquet file. */
public final class ChunkFile implements Closeable {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          "message documents { optional binary id (STRING); optional binary doc (STRING); }");
  private static final long ROW_GROUP_BYTES = 32L << 20;

  private final ParquetWriter<Group> writer;
  private long rows;
  private long documentBytes;

  public ChunkFile(Path path) throws IOException {
    ParquetOutput file =
        new ParquetOutput(
            () ->
                new FSDataOutputStream(
                    new BufferedOutputStream(Files.newOutputStream(path)), null));
    writer =
        MajorApi.withoutBounds(ExampleParquetWriter.builder(file), "doc")
            .withType(SCHEMA)
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withCompressionCodec(CompressionCodecName.ZSTD)
            .withDictionaryEncoding(false)
            .withRowGroupSize(ROW_GROUP_BYTES)
            // By default sizes are checked every 100 rows, which is too late for huge documents.
            .withMinRowCountForPageSizeCheck(1)
            .withMaxRowCountForPageSizeCheck(4)
            .build();
  }

  /** Adds a row. The caller may reuse both values' arrays afterwards. */
  public void add(Binary id, Binary doc) throws IOException {
    writer.write(new SimpleGroup(SCHEMA).append("id", id).append("doc", doc));
    rows++;
    documentBytes += doc.length();
  }

  public long rows() {
    return rows;
  }

  public long documentBytes() {
    return documentBytes;
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
