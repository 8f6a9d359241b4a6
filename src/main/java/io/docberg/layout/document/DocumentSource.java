package io.docberg.layout.document;

import io.docberg.json.Bytes;
import io.docberg.json.Document;
import io.docberg.json.IdReader;
import io.docberg.json.InvalidRecord;
import io.docberg.json.ReadSettings;
import io.docberg.json.RejectSink;
import io.docberg.layout.RowSource;
import io.docberg.records.DocumentReader;
import io.docberg.records.TabularDocuments;
import io.docberg.records.csv.CsvDialect;
import io.docberg.source.FileRange;
import io.docberg.source.OpenRange;
import io.docberg.source.Storage;
import io.docberg.spark.Tasks;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads files of any format as the documents of a table.
 *
 * @param idFields dotted paths, or none for {@code _id}, else {@code id}
 * @param needsIds whether a document without an id is a reject
 */
public record DocumentSource(
    ReadSettings reading, CsvDialect csv, List<String> idFields, boolean needsIds)
    implements Serializable {
  /** Takes a document and its id, which hold only during the call. */
  @FunctionalInterface
  interface Taker {
    void take(UTF8String id, Document document) throws IOException, InvalidRecord;
  }

  RowSource.RangeReader open(Taker taker, RejectSink rejects) {
    IdReader ids = new IdReader(idFields, needsIds);
    TabularDocuments.Sink documents =
        (document, given) ->
            taker.take(
                given.isPresent() ? UTF8String.fromString(given.get()) : text(ids.read(document)),
                document);
    DocumentReader reader = new DocumentReader(reading);
    return range -> {
      if (range.range().format().holdsDocuments()) {
        reader.read(range, document -> documents.take(document, Optional.empty()), rejects);
      } else {
        new TabularDocuments(reading, csv, documents).read(range, rejects);
      }
    };
  }

  /** Within a task, the paths that the first records of some ranges fill. */
  List<DocumentColumn> sample(List<FileRange> ranges, Storage storage) throws IOException {
    AutoColumns sample = new AutoColumns();
    RowSource.RangeReader reader =
        open(
            (id, document) -> {
              if (!sample.add(document.bytes(), document.length())) {
                throw new Enough();
              }
            },
            RejectSink.UNHEARD);
    try (storage) {
      for (FileRange range : ranges) {
        try (OpenRange open = new OpenRange(range, storage, bytes -> Tasks.stopIfCancelled())) {
          reader.read(open);
        }
      }
      return sample.paths();
    } catch (Enough enough) {
      return sample.paths();
    }
  }

  private static UTF8String text(Bytes bytes) {
    return UTF8String.fromBytes(bytes.array(), 0, bytes.length());
  }

  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
