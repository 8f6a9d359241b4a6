package io.docberg.job.load.typed.infer;

import io.docberg.job.ingest.DocumentReader;
import io.docberg.job.ingest.OpenSplit;
import io.docberg.job.load.tabular.CsvSettings;
import io.docberg.job.load.tabular.TabularInput;
import io.docberg.json.Document;
import io.docberg.json.ReadSettings;
import io.docberg.json.RecordSink;
import io.docberg.source.Split;
import io.docberg.source.Storage;
import io.docberg.task.Tasks;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.types.Types;

/**
 * One task of the pass that finds a source's columns and their types.
 *
 * @param columns those that the table has already
 */
record Survey(Storage storage, ReadSettings settings, CsvSettings csv, Types.StructType columns)
    implements Tasks.Work<List<Split>, InferredType> {

  @Override
  public InferredType run(List<Split> splits) throws IOException {
    InferredType records = InferredType.ofRecords(columns);
    DocumentReader documents = new DocumentReader(settings);
    try (storage) {
      for (Split split : splits) {
        try (OpenSplit open = new OpenSplit(split, storage, bytes -> Tasks.stopIfCancelled())) {
          add(open, documents, records);
        }
        FolderSurvey.add(split.file(), records);
      }
    }
    return records;
  }

  private void add(OpenSplit open, DocumentReader documents, InferredType records)
      throws IOException {
    String name = open.split().file().displayName();
    switch (open.split().format()) {
      case JSON, BSON -> documents.read(open, new Notes(new JsonSurvey(), records));
      case CSV ->
          new TabularInput(settings, csv)
              .forEachCsvFile(
                  open, (file, offset) -> new CsvSurvey(file, name, csv.notation()).addTo(records));
      case PARQUET, ORC -> {
        if (open.split().isFirst()) {
          ColumnarSurvey.add(TabularInput.columnarSchema(open), records);
        }
      }
    }
  }

  /** Bad records and warnings come up again when rows are made, and are reported then. */
  private record Notes(JsonSurvey survey, InferredType records) implements RecordSink {
    @Override
    public void document(Document document, long offset) {
      survey.add(document, records);
    }

    @Override
    public void reject(long offset, String reason, byte[] raw) {}

    @Override
    public void warn(String message) {}
  }
}
