package io.docberg.records;

import com.fasterxml.jackson.core.JsonGenerator;
import io.docberg.json.InvalidRecord;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RejectSink;
import io.docberg.json.frame.RejectSink.Taker;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.records.columnar.ValueJson;
import io.docberg.records.columnar.ValueText;
import io.docberg.records.csv.CsvDialect;
import io.docberg.records.csv.CsvReader;
import io.docberg.records.csv.CsvScanner;
import io.docberg.source.ExportMarks;
import io.docberg.source.FileFormat;
import io.docberg.source.range.OpenRange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads CSV, Parquet and ORC for a document table. Each record becomes a JSON object, unless the
 * file's rows are documents already: its columns are {@code id} and {@code doc}, and at most those
 * that its {@link ExportMarks mark} says a load fills again. Documents beside other columns are
 * refused, since they would be either wrapped or parted from those.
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

  private static boolean holdsDocuments(String file, List<String> names) {
    return hasIdAndDoc(names)
        && (names.size() == 2 || ExportMarks.has(file, ExportMarks.ofDocuments(names)));
  }

  private static boolean hasIdAndDoc(List<String> names) {
    return indexOf("id", names) >= 0 && indexOf("doc", names) >= 0;
  }

  private void refuseIfDocument(String file, byte[] text) throws IOException {
    if (text.length > 0 && (text[0] == '{' || text[0] == '[')) {
      try {
        copied.read(text);
      } catch (InvalidRecord plainText) {
        return;
      }
      throw ExportMarks.otherColumns(file);
    }
  }

  private static int indexOf(String column, List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList().indexOf(column);
  }

  /** Reads the member that a range is at. Its bad records go to {@code rejects}. */
  public void read(OpenRange open, RejectSink rejects) throws IOException {
    if (open.format() == FileFormat.CSV) {
      input.readCsv(open, rejects, file -> csvTaker(open.displayName(), file));
    } else {
      TabularInput.readColumnar(open, rejects, schema -> columnarTaker(open.displayName(), schema));
    }
  }

  private Taker<CsvScanner> csvTaker(String name, CsvReader file) {
    int id = indexOf("id", file.names());
    int doc = indexOf("doc", file.names());
    if (!holdsDocuments(name, file.names())) {
      boolean mayHoldDocuments = hasIdAndDoc(file.names());
      return record -> {
        if (mayHoldDocuments) {
          refuseIfDocument(name, bytesOf(record, doc));
        }
        documents.take(wrapped.read(json(file, record)), Optional.empty());
      };
    }
    return record ->
        copy(
            bytesOf(record, doc),
            record.isNull(id) ? Optional.empty() : Optional.of(record.text(id)));
  }

  private static byte[] bytesOf(CsvScanner record, int field) {
    return Arrays.copyOfRange(record.bytes(field), record.from(field), record.to(field));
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

  private Taker<InternalRow> columnarTaker(String name, StructType schema) {
    List<String> names = List.of(schema.fieldNames());
    Taker<InternalRow> objects =
        row -> documents.take(wrapped.read(ValueJson.bytes(row, schema)), Optional.empty());
    if (!hasIdAndDoc(names)) {
      return objects;
    }
    int id = indexOf("id", names);
    int doc = indexOf("doc", names);
    DataType idType = schema.fields()[id].dataType();
    DataType docType = schema.fields()[doc].dataType();
    if (!holdsDocuments(name, names)) {
      boolean mayHoldDocuments =
          docType instanceof StringType || docType.typeName().equals("variant");
      return row -> {
        if (mayHoldDocuments && !row.isNullAt(doc)) {
          refuseIfDocument(name, jsonOf(row.get(doc, docType), docType));
        }
        objects.take(row);
      };
    }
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
