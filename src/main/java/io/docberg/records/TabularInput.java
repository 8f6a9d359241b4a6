package io.docberg.records;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RejectSink;
import io.docberg.json.frame.RejectSink.Taker;
import io.docberg.json.frame.TextInput;
import io.docberg.records.avro.AvroRows;
import io.docberg.records.columnar.ColumnarFile;
import io.docberg.records.columnar.OrcRows;
import io.docberg.records.columnar.ParquetRows;
import io.docberg.records.columnar.ValueJson;
import io.docberg.records.columnar.ValueText;
import io.docberg.records.csv.CsvDialect;
import io.docberg.records.csv.CsvReader;
import io.docberg.records.csv.CsvScanner;
import io.docberg.source.range.OpenRange;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Opens ranges of CSV, Parquet, ORC and Avro, and rejects the records that a taker does not take.
 */
public record TabularInput(ReadSettings settings, CsvDialect csv) {

  /** Reads one CSV file, whose text starts at an offset in its range. */
  @FunctionalInterface
  public interface CsvFileReader {
    void read(CsvReader file, long offset) throws IOException;
  }

  /** Hands over the CSV file that a range is at, if it has a header. */
  public void openCsv(OpenRange open, CsvFileReader reader) throws IOException {
    String name = open.displayName();
    try {
      TextInput text = TextInput.open(open.text(settings.encoding()), settings.encoding());
      try (CsvReader file =
          CsvReader.open(text.utf8(), name, csv.layout(settings.maxDocumentSize()))) {
        if (!file.names().isEmpty()) {
          reader.read(file, text.offset());
        }
      }
    } catch (CharacterCodingException e) {
      throw DocbergException.data(
              "Cannot read %s: its bytes are not text in the encoding given. Check %s.",
              name, option("encoding"))
          .withDamagedFile(name);
    }
  }

  public void readCsv(
      OpenRange open, RejectSink sink, Function<CsvReader, Taker<CsvScanner>> takers)
      throws IOException {
    openCsv(
        open,
        (file, offset) -> {
          file.note().ifPresent(sink::note);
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
      StructType schema = schemaOf(file, open);
      Taker<InternalRow> taker = takers.apply(schema);
      while (file.next()) {
        sink.offer(file.row(), RejectSink.NO_OFFSET, taker, row -> ValueJson.bytes(row, schema));
      }
    }
  }

  public static StructType columnarSchema(OpenRange open) throws IOException {
    try (ColumnarFile file = openColumnar(open)) {
      return schemaOf(file, open);
    }
  }

  private static ColumnarFile openColumnar(OpenRange open) throws IOException {
    return switch (open.format()) {
      case PARQUET -> ParquetRows.open(open.seekable());
      case ORC -> OrcRows.open(open.seekable());
      default -> AvroRows.open(open.content(), open.displayName());
    };
  }

  private static StructType schemaOf(ColumnarFile columnar, OpenRange file) {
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
