package io.docberg.layout.typed.infer;

import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RejectSink;
import io.docberg.records.DocumentReader;
import io.docberg.records.TabularInput;
import io.docberg.records.csv.CsvDialect;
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
    DocumentReader documents = new DocumentReader(settings);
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
    String name = open.displayName();
    switch (open.format()) {
      case JSON, BSON -> {
        JsonSurvey survey = new JsonSurvey();
        documents.read(open, document -> survey.add(document, records), RejectSink.UNHEARD);
      }
      case CSV ->
          new TabularInput(settings, csv)
              .openCsv(
                  open, (file, offset) -> new CsvSurvey(file, name, csv.notation()).addTo(records));
      case PARQUET, ORC, AVRO -> {
        if (open.range().isFirst()) {
          ColumnarSurvey.add(TabularInput.columnarSchema(open), records);
        }
      }
    }
  }
}
