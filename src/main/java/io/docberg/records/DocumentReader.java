package io.docberg.records;

import io.docberg.json.Document;
import io.docberg.json.Framing;
import io.docberg.json.JsonRecords;
import io.docberg.json.Normalizer;
import io.docberg.json.OversizeHandler;
import io.docberg.json.ReadSettings;
import io.docberg.json.RecordSink;
import io.docberg.json.RejectSink;
import io.docberg.records.bson.BsonRecords;
import io.docberg.source.FileFormat;
import io.docberg.source.OpenRange;
import io.docberg.source.RangePolicy;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads ranges of JSON or BSON as normalized documents. It needs no Spark session. */
public final class DocumentReader {
  private final ReadSettings settings;
  private final JsonRecords json;
  private final Normalizer bsonNormalizer;

  public DocumentReader(ReadSettings settings) {
    this(settings, Optional.empty());
  }

  public DocumentReader(ReadSettings settings, Optional<OversizeHandler> oversize) {
    this.settings = settings;
    this.json = new JsonRecords(settings, oversize);
    this.bsonNormalizer = new Normalizer(settings.wrappers());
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

  /** Reads a range to its end. The offsets of its rejects count from its start. */
  public void read(OpenRange open, RejectSink.Taker<Document> documents, RejectSink rejects)
      throws IOException {
    String name = open.range().file().displayName();
    open.forEachPart(
        (part, offset) -> {
          RecordSink sink = RecordSink.of(documents, rejects, offset);
          if (open.range().format() == FileFormat.BSON) {
            BsonRecords.read(part, name, settings.maxDocumentSize(), bsonNormalizer, sink);
          } else if (open.range().isFirst()) {
            json.read(part, name, sink);
          } else {
            json.readRange(part, name, sink);
          }
        });
  }
}
