package io.docberg.layout.document;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.Bytes;
import io.docberg.json.Document;
import io.docberg.json.IdReader;
import io.docberg.json.InvalidRecord;
import io.docberg.json.ReadSettings;
import io.docberg.json.RejectSink;
import io.docberg.layout.RowSource;
import io.docberg.records.DocumentReader;
import io.docberg.records.TabularDocuments;
import io.docberg.records.changes.ChangeLog;
import io.docberg.records.changes.ChangeReader;
import io.docberg.records.changes.ChangeReader.ChangeEvent;
import io.docberg.records.csv.CsvDialect;
import io.docberg.source.FileRange;
import io.docberg.source.OpenRange;
import io.docberg.source.Storage;
import io.docberg.spark.Tasks;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Reads files of any format as the documents of a table: masked, and each with its id.
 *
 * @param idFields dotted paths, or none for {@code _id}, else {@code id}
 * @param needsIds whether a document without an id is a reject
 * @param log the kind of change log that the records are events of, if they are
 * @param refusesEvents whether events that are loaded as documents would do harm, to masks or a
 *     log's rows
 * @param hasUsualIds whether the table has rows of a plain load with no id fields named
 */
public record DocumentSource(
    ReadSettings reading,
    CsvDialect csv,
    List<String> idFields,
    boolean needsIds,
    Masks masks,
    @Nullable ChangeLog log,
    boolean refusesEvents,
    boolean hasUsualIds)
    implements Serializable {
  /** Takes what a record comes to. The id and the document hold only during the call. */
  interface DocumentTaker {
    /**
     * Takes a document, or a delete if that is null.
     *
     * @param position an event's place in its log; null for a plain record
     */
    void take(UTF8String id, @Nullable Document document, @Nullable String position)
        throws IOException, InvalidRecord;

    /** Hears of an event that changes no document. */
    default void pass() {}
  }

  RowSource.RangeReader open(DocumentTaker taker, RejectSink sink) {
    ReadSettings settings =
        log == null ? reading : reading.withWrappers(log.wrappersOfEvents(reading.wrappers()));
    return masks.guard(
        rejects -> {
          Plain plain = new Plain(taker);
          var records =
              log == null ? plain : new Events(log.open(reading.wrappers(), rejects::warn), taker);
          // A hint may quote a key, and is of no use where the kind of record is known.
          DocumentReader reader =
              log == null && masks.isEmpty()
                  ? new DocumentReader(settings).withHints()
                  : new DocumentReader(settings);
          return range -> {
            plain.suspicious = refusesEvents;
            if (range.format().holdsDocuments()) {
              reader.read(range, document -> records.take(document, Optional.empty()), rejects);
            } else {
              new TabularDocuments(settings, csv, records).read(range, rejects);
            }
          };
        },
        sink);
  }

  /** Within a task, the paths that the first records of some ranges fill. */
  List<DocumentColumn> sample(List<FileRange> ranges, Storage storage) throws IOException {
    AutoColumns sample = new AutoColumns();
    RowSource.RangeReader reader =
        open(
            (id, document, position) -> {
              if (document != null && !sample.add(document.bytes(), document.length())) {
                throw new Enough();
              }
            },
            RejectSink.UNHEARD);
    try (storage) {
      for (FileRange range : ranges) {
        try (OpenRange open = new OpenRange(range, storage, bytes -> Tasks.stopIfCancelled())) {
          while (open.nextMember()) {
            reader.read(open);
          }
        }
      }
      return sample.paths();
    } catch (Enough enough) {
      return sample.paths();
    }
  }

  private final class Plain implements TabularDocuments.Sink {
    private final DocumentTaker taker;
    private final IdReader ids = new IdReader(idFields, needsIds);
    private final UnaryOperator<Document> masker = masks.open();

    /** Whether the next record, the first of its range, is to be checked for being an event. */
    boolean suspicious;

    Plain(DocumentTaker taker) {
      this.taker = taker;
    }

    @Override
    public void take(Document record, Optional<String> given) throws IOException, InvalidRecord {
      if (suspicious) {
        suspicious = false;
        Stream.of(ChangeLog.values())
            .filter(kind -> kind.isEvent(record))
            .findAny()
            .ifPresent(
                kind -> {
                  throw DocbergException.usage(
                      "Cannot load change events as the documents of this table. Give %s.",
                      Message.option("changes", kind));
                });
      }
      Document document = masker.apply(record);
      // The id in an exported row may be the very value that is masked.
      taker.take(
          given.isPresent() && masks.isEmpty()
              ? UTF8String.fromString(given.get())
              : text(ids.read(document)),
          document,
          null);
    }
  }

  private static UTF8String text(Bytes bytes) {
    return UTF8String.fromBytes(bytes.array(), 0, bytes.length());
  }

  private final class Events implements TabularDocuments.Sink {
    private final ChangeReader events;
    private final DocumentTaker taker;
    private final UnaryOperator<Document> masker = masks.open();
    private final Map<List<String>, IdReader> ids = new HashMap<>();

    Events(ChangeReader events, DocumentTaker taker) {
      this.events = events;
      this.taker = taker;
    }

    @Override
    public void take(Document record, Optional<String> given) throws IOException, InvalidRecord {
      Optional<ChangeEvent> change = events.read(record);
      if (change.isEmpty()) {
        taker.pass();
        return;
      }
      ChangeEvent event = change.get();
      UTF8String id =
          text(
              ids.computeIfAbsent(event.idFields(), this::idReader)
                  .read(masker.apply(event.key())));
      Document document = event.document();
      taker.take(id, document == null ? null : masker.apply(document), event.position());
    }

    /** The table's own id fields come first, so that an event finds the row of a dump. */
    private IdReader idReader(List<String> ofLog) {
      if (hasUsualIds && !List.of(List.of(), List.of("_id"), List.of("id")).contains(ofLog)) {
        throw DocbergException.usage(
            "Cannot follow the log: the table's ids are not its keys. Load the dump again, with %s and %s.",
            Message.option("action", "overwrite"),
            Message.option("id-fields", String.join(",", ofLog)));
      }
      return new IdReader(idFields.isEmpty() ? ofLog : idFields, true);
    }
  }

  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
