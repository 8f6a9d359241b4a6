package io.docberg.job.load.typed;

import io.docberg.error.DocbergException;
import io.docberg.job.ingest.DocumentReader;
import io.docberg.job.ingest.OpenSplit;
import io.docberg.job.ingest.RowSink;
import io.docberg.job.ingest.RowSource;
import io.docberg.job.load.tabular.CsvSettings;
import io.docberg.job.load.tabular.TabularInput;
import io.docberg.job.load.tabular.TabularInput.Taker;
import io.docberg.job.load.typed.convert.ColumnarConverter;
import io.docberg.job.load.typed.convert.CsvConverter;
import io.docberg.job.load.typed.convert.FolderColumns;
import io.docberg.job.load.typed.convert.Misfit;
import io.docberg.job.load.typed.convert.StructBuilder;
import io.docberg.job.load.typed.convert.StructDecoder;
import io.docberg.json.Document;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.ReadSettings;
import io.docberg.source.FileFormat;
import io.docberg.source.Split;
import java.io.IOException;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.spark.sql.catalyst.InternalRow;

/** Turns records of any format into the rows of a typed table, matched by name file by file. */
record TypedRows(Schema schema, ReadSettings settings, CsvSettings csv) implements RowSource {

  @Override
  public SplitReader open(RowSink sink) {
    DocumentReader documents = new DocumentReader(settings);
    return split -> {
      try {
        read(split, documents, sink);
      } catch (Misfit misfit) {
        throw unknownColumn(split.split(), misfit.path());
      }
    };
  }

  private void read(OpenSplit open, DocumentReader documents, RowSink sink) throws IOException {
    StructBuilder rows = new StructBuilder(schema.asStruct());
    FolderColumns.supply(open.split().file(), rows);
    switch (open.split().format()) {
      case JSON, BSON -> {
        Taker<Document> taker = taker(jsonConverter(rows), rows, sink);
        documents.read(open, sink.fromDocuments((document, offset) -> taker.take(document)));
      }
      case CSV ->
          new TabularInput(settings, csv)
              .readCsv(
                  open,
                  sink,
                  file -> taker(new CsvConverter(file, rows, csv.notation())::convert, rows, sink));
      case PARQUET, ORC ->
          TabularInput.readColumnar(
              open, sink, source -> taker(ColumnarConverter.rows(source, rows), rows, sink));
    }
  }

  private Function<Document, InternalRow> jsonConverter(StructBuilder rows) {
    StructDecoder decoder = new StructDecoder(schema.asStruct(), rows);
    JsonText json = new JsonText();
    return document -> {
      json.reset(document.bytes(), 0, document.length());
      if (json.peek() != '{') {
        throw new Misfit("the record is not a JSON object, so it has no columns");
      }
      return decoder.decode(json);
    };
  }

  /** A misfit costs its record, unless it is a column that the table lacks. */
  private static <R> Taker<R> taker(
      Function<R, InternalRow> converter, StructBuilder rows, RowSink sink) {
    return record -> {
      try {
        sink.row(converter.apply(record), rows.lacking());
      } catch (Misfit misfit) {
        if (misfit.isUnknownColumn()) {
          throw misfit;
        }
        throw new InvalidRecord(misfit.reason());
      }
    };
  }

  private static DocbergException unknownColumn(Split split, String path) {
    return DocbergException.data(
        "Cannot load %s: the table has no column %s. Pass --add-columns to add it%s."
            .formatted(
                split.file().displayName(),
                path.replaceAll("\\[\\d+]", ""),
                split.format() == FileFormat.CSV
                    ? "; if the header was misread, pass --skip-rows or --delimiter"
                    : ""));
  }
}
