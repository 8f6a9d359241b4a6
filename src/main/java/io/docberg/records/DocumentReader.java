package io.docberg.records;

import io.docberg.error.DocbergException;
import io.docberg.json.frame.Framing;
import io.docberg.json.frame.JsonRecords;
import io.docberg.json.frame.OversizeHandler;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RecordSink;
import io.docberg.json.frame.RejectSink;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.records.bson.BsonRecords;
import io.docberg.source.FileFormat;
import io.docberg.source.range.OpenRange;
import io.docberg.source.range.RangePolicy;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads ranges of JSON or BSON as normalized documents. It needs no Spark session. */
public final class DocumentReader {
  /** The first files of a task stand for the rest. */
  private static final int FILES_TO_HINT_AT = 4;

  private final ReadSettings settings;
  private final JsonRecords json;
  private final Normalizer bsonNormalizer;
  private int filesToHintAt;

  public DocumentReader(ReadSettings settings) {
    this(settings, Optional.empty());
  }

  public DocumentReader(ReadSettings settings, Optional<OversizeHandler> oversize) {
    this.settings = settings;
    this.json = new JsonRecords(settings, oversize);
    this.bsonNormalizer = new Normalizer(settings.wrappers());
  }

  /** Makes this reader say so where a file is probably not read as the user meant. */
  public DocumentReader withHints() {
    filesToHintAt = FILES_TO_HINT_AT;
    return this;
  }

  /** The freest policy under which this reader still gives a file's own records. */
  public static RangePolicy policy(
      ReadSettings settings, OptionalLong rangeSize, Optional<FileFormat> format) {
    RangePolicy.JsonCuts cuts =
        settings.framing() == Framing.LINES
            ? RangePolicy.JsonCuts.OBJECTS_AND_ARRAYS
            : RangePolicy.JsonCuts.OBJECTS;
    return new RangePolicy(
        rangeSize, settings.allowsCuts() ? cuts : RangePolicy.JsonCuts.NEVER, format);
  }

  /** Reads the member that a range is at. The offsets of its rejects count from its start. */
  public void read(OpenRange open, RejectSink.Taker<Document> documents, RejectSink rejects)
      throws IOException {
    String name = open.displayName();
    RecordSink sink = RecordSink.of(documents, rejects);
    if (open.format() == FileFormat.BSON) {
      BsonRecords.read(open.content(), name, settings.maxDocumentSize(), bsonNormalizer, sink);
    } else if (open.format() != FileFormat.JSON) {
      throw DocbergException.usage(
          "Cannot read %s as JSON or BSON: it is %s. `docberg load` takes it."
              .formatted(name, open.format()));
    } else if (open.range().isFirst() && filesToHintAt > 0) {
      filesToHintAt--;
      Hints hints = new Hints(settings, documents);
      json.read(open.text(settings.encoding()), name, RecordSink.of(hints, rejects));
      hints.hint().ifPresent(rejects::note);
    } else if (open.range().isFirst()) {
      json.read(open.text(settings.encoding()), name, sink);
    } else {
      json.readRange(open.content(), name, sink);
    }
  }
}
