package io.docberg.records.changes;

import io.docberg.error.Message;
import io.docberg.error.Warnings;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.records.changes.ChangeReader.ChangeEvent;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Reads the events of a MongoDB change stream. */
final class MongoEvents implements ChangeReader {
  private static final byte[] FULL_DOCUMENT = JsonText.quote("fullDocument");

  /** A resume token spells its time, then a version, a kind and the place in its transaction. */
  private static final int TIME_IN_TOKEN = 18;

  private static final int PLACE_IN_TOKEN = 24;

  private final EventFields fields =
      new EventFields(
          "_id._data",
          "operationType",
          "ns",
          "documentKey",
          "fullDocument",
          "clusterTime.t",
          "clusterTime.i",
          "clusterTime.$timestamp",
          "clusterTime.$timestamp.t",
          "clusterTime.$timestamp.i");
  private final Normalizer keys = new Normalizer(Wrappers.NONE);
  private final Normalizer documents = new Normalizer(Wrappers.NONE);
  private final Warnings warnings;
  private Optional<String> collection = Optional.empty();

  MongoEvents(Warnings warnings) {
    this.warnings = warnings;
  }

  @Override
  public Optional<ChangeEvent> read(Document event) throws InvalidRecord {
    fields.read(event.bytes(), event.length());
    String operation =
        fields
            .text("operationType")
            .orElseThrow(
                () -> new InvalidRecord("no operationType, so it is no event of a change stream"));
    switch (operation) {
      case "insert", "update", "replace", "delete" -> requireOneCollection();
      case "drop", "dropDatabase", "rename", "invalidate" ->
          throw EventFields.endOfSource(operation);
      case "create",
          "createIndexes",
          "dropIndexes",
          "modify",
          "shardCollection",
          "refineCollectionShardKey",
          "reshardCollection" -> {
        return Optional.empty();
      }
      default -> throw new InvalidRecord("the operationType %s is unknown", operation);
    }
    Optional<byte[]> document =
        operation.equals("delete") ? Optional.empty() : fields.object("fullDocument");
    if (document.isEmpty() && !operation.equals("delete")) {
      if (operation.equals("update")
          && JsonText.member(event.bytes(), 0, event.length(), FULL_DOCUMENT) != JsonText.ABSENT) {
        warnings.warn(
            Message.of(
                "An update has a null fullDocument, and counts as superseded. That is right if its document was deleted before the lookup; with post-images, it means that one had expired, and the row is out of date."));
        return Optional.empty();
      }
      throw new InvalidRecord(
          "no fullDocument; open the change stream with fullDocument: 'updateLookup', or with post-images");
    }
    byte[] key =
        fields
            .object("documentKey")
            .orElseThrow(
                () -> new InvalidRecord("no documentKey; keep it in the change stream's pipeline"));
    return Optional.of(
        new ChangeEvent(
            keys.read(key),
            List.of("_id"),
            document.isEmpty() ? null : documents.read(document.get()),
            position()));
  }

  private void requireOneCollection() {
    Optional<String> own = fields.text("ns");
    collection = collection.or(() -> own);
    if (own.isPresent() && !own.equals(collection)) {
      warnings.warn(
          Message.of(
              "The events are of several collections, whose documents all go to this one table."));
    }
  }

  /** The events of one transaction share a time, and only the resume token tells their order. */
  private String position() throws InvalidRecord {
    Optional<Long> seconds = number("clusterTime.t").or(() -> number("clusterTime.$timestamp.t"));
    Optional<Long> counter = number("clusterTime.i").or(() -> number("clusterTime.$timestamp.i"));
    long time =
        seconds
            .flatMap(t -> counter.map(i -> t << Integer.SIZE | i))
            .or(() -> number("clusterTime.$timestamp"))
            .orElseThrow(
                () ->
                    new InvalidRecord(
                        "no clusterTime; write the events as Extended JSON, and keep it in the change stream's pipeline"));
    String start = "82" + HexFormat.of().withUpperCase().toHexDigits(time);
    return EventFields.padded(Long.toUnsignedString(time))
        + fields
            .text("_id._data")
            .filter(token -> token.startsWith(start))
            .map(token -> "." + StringUtils.mid(token, TIME_IN_TOKEN, PLACE_IN_TOKEN))
            .orElse("");
  }

  private Optional<Long> number(String path) {
    return fields
        .text(path)
        .filter(text -> StringUtils.isNumeric(text) && text.length() < 20)
        .map(Long::parseUnsignedLong);
  }
}
