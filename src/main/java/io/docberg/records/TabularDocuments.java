package io.docberg.records;

import com.fasterxml.jackson.core.JsonGenerator;
import io.docberg.json.Document;
import io.docberg.json.InvalidRecord;
import io.docberg.json.Normalizer;
import io.docberg.json.ReadSettings;
import io.docberg.json.RejectSink;
import io.docberg.json.RejectSink.Taker;
import io.docberg.json.Wrappers;
import io.docberg.records.columnar.ValueJson;
import io.docberg.records.columnar.ValueText;
import io.docberg.records.csv.CsvDialect;
import io.docberg.records.csv.CsvReader;
import io.docberg.records.csv.CsvScanner;
import io.docberg.source.FileFormat;
import io.docberg.source.OpenRange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads CSV, Parquet and ORC for a document table. Each record becomes a JSON object, unless the
 * file's columns are exactly {@code id} and {@code doc}: then its rows are documents already.
 */
public final class TabularDocuments {
  /** Takes documents, which hold only during the call. */
  @FunctionalInterface
  public interface Sink {
    /** Takes a document, with the id that its row gave it, if any. */
    void take(Document document, Optional<String> id) throws IOException, InvalidRecord;
  }

  private final TabularInput input;
  private final Normalizer wrapped;
  private final Normalizer copied = new Normalizer(Wrappers.NONE);
  private final Sink documents;

  public TabularDocuments(ReadSettings settings, CsvDialect csv, Sink documents) {
    this.input = new TabularInput(settings, csv);
    this.wrapped = new Normalizer(settings.wrappers());
    this.documents = documents;
  }

  /** Whether a source with these column names holds the rows of a document table. */
  private static boolean areIdAndDoc(List<String> names) {
    return names.size() == 2 && indexOf("id", names) >= 0 && indexOf("doc", names) >= 0;
  }

  private static int indexOf(String column, List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList().indexOf(column);
  }

  /** Reads the member that a range is at. Its bad records go to {@code rejects}. */
  public void read(OpenRange open, RejectSink rejects) throws IOException {
    if (open.format() == FileFormat.CSV) {
      input.readCsv(open, rejects, this::csvTaker);
    } else {
      TabularInput.readColumnar(open, rejects, this::columnarTaker);
    }
  }

  private Taker<CsvScanner> csvTaker(CsvReader file) {
    if (!areIdAndDoc(file.names())) {
      return record -> documents.take(wrapped.read(json(file, record)), Optional.empty());
    }
    int id = indexOf("id", file.names());
    int doc = 1 - id;
    return record ->
        copy(
            Arrays.copyOfRange(record.bytes(doc), record.from(doc), record.to(doc)),
            record.isNull(id) ? Optional.empty() : Optional.of(record.text(id)));
  }

  private static byte[] json(CsvReader file, CsvScanner record) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = ValueJson.generator(bytes)) {
      json.writeStartObject();
      for (int field = 0; field < file.names().size(); field++) {
        int length = record.to(field) - record.from(field);
        if (length > 0 || !file.names().get(field).isEmpty()) {
          json.writeFieldName(file.name(field));
          if (record.isNull(field)) {
            json.writeNull();
          } else {
            json.writeUTF8String(record.bytes(field), record.from(field), length);
          }
        }
      }
      json.writeEndObject();
    }
    return bytes.toByteArray();
  }

  private Taker<InternalRow> columnarTaker(StructType schema) {
    List<String> names = List.of(schema.fieldNames());
    if (!areIdAndDoc(names)) {
      return row -> documents.take(wrapped.read(ValueJson.bytes(row, schema)), Optional.empty());
    }
    int id = indexOf("id", names);
    int doc = 1 - id;
    DataType idType = schema.fields()[id].dataType();
    DataType docType = schema.fields()[doc].dataType();
    return row ->
        copy(
            row.isNullAt(doc) ? new byte[0] : jsonOf(row.get(doc, docType), docType),
            row.isNullAt(id)
                ? Optional.empty()
                : Optional.of(ValueText.of(row.get(id, idType), idType)));
  }

  private static byte[] jsonOf(Object doc, DataType type) {
    if (doc instanceof UTF8String text) {
      return text.getBytes();
    }
    return doc instanceof byte[] bytes ? bytes : ValueJson.bytes(doc, type);
  }

  private void copy(byte[] json, Optional<String> id) throws IOException, InvalidRecord {
    if (json.length == 0) {
      throw new InvalidRecord("column doc: it is null or empty");
    }
    Document document;
    try {
      document = copied.read(json);
    } catch (InvalidRecord invalid) {
      throw new InvalidRecord("column doc: %s", invalid.reason());
    }
    documents.take(document, id);
  }
}
