package io.docberg.records;

import io.docberg.error.DocbergException;
import io.docberg.error.Warnings;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.TextInput;
import io.docberg.records.avro.AvroRows;
import io.docberg.records.columnar.ColumnarFile;
import io.docberg.records.columnar.OrcRows;
import io.docberg.records.columnar.ParquetRows;
import io.docberg.records.columnar.ValueText;
import io.docberg.records.csv.CsvDialect;
import io.docberg.records.csv.CsvReader;
import io.docberg.source.range.OpenRange;
import java.io.IOException;
import org.apache.spark.sql.types.StructField;

/** Opens the member that a range is at as the rows of CSV, Parquet, ORC or Avro. */
public final class TabularInput {
  private TabularInput() {}

  /** Opens CSV; {@code notes} hears of rows above the header that were passed over unasked. */
  public static CsvReader openCsv(
      OpenRange open, ReadSettings settings, CsvDialect dialect, Warnings notes)
      throws IOException {
    String name = open.displayName();
    TextInput text = TextInput.open(open.text(settings.encoding()), name, settings.encoding());
    CsvReader file = CsvReader.open(text, name, dialect, settings.maxDocumentSize());
    file.note().ifPresent(notes::warn);
    return file;
  }

  /** Opens any of the others, if Iceberg has a type for each of its columns. */
  public static ColumnarFile openColumnar(OpenRange open) throws IOException {
    ColumnarFile file =
        switch (open.format()) {
          case PARQUET -> ParquetRows.open(open.seekable());
          case ORC -> OrcRows.open(open.seekable());
          default -> AvroRows.open(open.content(), open.displayName());
        };
    for (StructField column : file.schema().fields()) {
      if (!ValueText.supports(column.dataType())) {
        file.close();
        throw DocbergException.data(
            "Cannot load %s: column %s has the type %s, which Iceberg lacks. Write it as text or a number.",
            open.displayName(), column.name(), column.dataType().simpleString());
      }
    }
    return file;
  }
}
