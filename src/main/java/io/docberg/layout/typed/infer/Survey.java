package io.docberg.layout.typed.infer;

import io.docberg.error.Warnings;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RecordCursor;
import io.docberg.json.normalize.Document;
import io.docberg.records.DocumentReader;
import io.docberg.records.TabularInput;
import io.docberg.records.columnar.ColumnarFile;
import io.docberg.records.csv.CsvDialect;
import io.docberg.records.csv.CsvReader;
import io.docberg.source.Storage;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.OpenRange;
import io.docberg.spark.Tasks;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.types.Types;

/**
 * One task of the pass that finds a source's columns and their types.
 *
 * @param columns those that the table has already
 */
record Survey(Storage storage, ReadSettings settings, CsvDialect csv, Types.StructType columns)
    implements Tasks.Work<List<FileRange>, InferredType> {

  @Override
  public InferredType run(List<FileRange> ranges) throws IOException {
    InferredType records = InferredType.ofRecords(columns);
    DocumentReader documents = new DocumentReader(settings, csv);
    try (storage) {
      for (FileRange range : ranges) {
        try (OpenRange open = new OpenRange(range, storage, bytes -> Tasks.stopIfCancelled())) {
          while (open.nextMember()) {
            add(open, documents, records);
            FolderSurvey.add(open, records);
          }
        }
      }
    }
    return records;
  }

  private void add(OpenRange open, DocumentReader documents, InferredType records)
      throws IOException {
    switch (open.format()) {
      case JSON, BSON -> {
        try (RecordCursor<Document> file =
            documents.open(open, Warnings.IGNORED, Warnings.IGNORED)) {
          new JsonSurvey().add(file, records);
        }
      }
      case CSV -> {
        try (CsvReader file = TabularInput.openCsv(open, settings, csv, Warnings.IGNORED)) {
          new CsvSurvey(file, open.displayName(), csv.notation()).addTo(records);
        }
      }
      case PARQUET, ORC, AVRO -> {
        if (open.range().isFirst()) {
          try (ColumnarFile file = TabularInput.openColumnar(open)) {
            ColumnarSurvey.add(file.schema(), records);
          }
        }
      }
    }
  }
}
