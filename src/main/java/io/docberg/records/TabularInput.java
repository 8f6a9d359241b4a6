package io.docberg.records;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.ReadSettings;
import io.docberg.json.RejectSink;
import io.docberg.json.RejectSink.Taker;
import io.docberg.json.TextInput;
import io.docberg.records.columnar.ColumnarFile;
import io.docberg.records.columnar.OrcRows;
import io.docberg.records.columnar.ParquetRows;
import io.docberg.records.columnar.ValueJson;
import io.docberg.records.columnar.ValueText;
import io.docberg.records.csv.CsvDialect;
import io.docberg.records.csv.CsvReader;
import io.docberg.records.csv.CsvScanner;
import io.docberg.source.FileFormat;
import io.docberg.source.FileRange;
import io.docberg.source.OpenRange;
import io.docberg.source.SourceFile;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Opens ranges of CSV, Parquet and ORC, and rejects the records that a taker does not take. */
public record TabularInput(ReadSettings settings, CsvDialect csv) {

  /** Reads one CSV file, whose text starts at an offset in its range. */
  @FunctionalInterface
  public interface CsvFileReader {
    void read(CsvReader file, long offset) throws IOException;
  }

  /** Hands over each CSV file of a range that has a header. A zip archive may hold several. */
  public void forEachCsvFile(OpenRange open, CsvFileReader reader) throws IOException {
    String name = open.range().file().displayName();
    try {
      open.forEachPart(
          (part, offset) -> {
            TextInput text = TextInput.open(part, settings.encoding());
            CsvReader file =
                CsvReader.open(text.utf8(), name, csv.layout(settings.maxDocumentSize()));
            if (!file.names().isEmpty()) {
              reader.read(file, offset + text.offset());
            }
          });
    } catch (CharacterCodingException e) {
      throw DocbergException.data(
          "Cannot read %s: its bytes are not text in the encoding given. Check %s.",
          name, option("encoding"));
    }
  }

  public void readCsv(
      OpenRange open, RejectSink sink, Function<CsvReader, Taker<CsvScanner>> takers)
      throws IOException {
    forEachCsvFile(
        open,
        (file, offset) -> {
          Taker<CsvScanner> taker = takers.apply(file);
          Taker<CsvScanner> checked =
              record -> {
                Optional<Message> fault = file.fault();
                if (fault.isPresent()) {
                  throw new InvalidRecord(fault.get());
                }
                taker.take(record);
              };
          while (file.next()) {
            sink.offer(file.record(), offset + file.record().offset(), checked, CsvScanner::raw);
          }
        });
  }

  public static void readColumnar(
      OpenRange open, RejectSink sink, Function<StructType, Taker<InternalRow>> takers)
      throws IOException {
    try (ColumnarFile file = openColumnar(open)) {
      StructType schema = schemaOf(file, open.range().file());
      Taker<InternalRow> taker = takers.apply(schema);
      while (file.next()) {
        sink.offer(file.row(), RejectSink.NO_OFFSET, taker, row -> ValueJson.bytes(row, schema));
      }
    }
  }

  public static StructType columnarSchema(OpenRange open) throws IOException {
    try (ColumnarFile file = openColumnar(open)) {
      return schemaOf(file, open.range().file());
    }
  }

  private static ColumnarFile openColumnar(OpenRange open) throws IOException {
    FileRange range = open.range();
    SourceFile file = range.file();
    FileSystem fileSystem = open.storage().fileSystem(file.path());
    long end = range.start() + range.length();
    return range.format() == FileFormat.PARQUET
        ? ParquetRows.open(fileSystem, file.path(), file.size(), range.start(), end)
        : OrcRows.open(fileSystem, file.path(), file.size(), range.start(), end);
  }

  private static StructType schemaOf(ColumnarFile columnar, SourceFile file) {
    for (StructField column : columnar.schema().fields()) {
      if (!ValueText.supports(column.dataType())) {
        throw DocbergException.data(
            "Cannot load %s: column %s has the type %s, which Iceberg lacks. Write it as text or a number.",
            file.displayName(), column.name(), column.dataType().simpleString());
      }
    }
    return columnar.schema();
  }
}
