package io.docberg.records.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.records.changes.ChangeReader.ChangeEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Reads the records of DynamoDB's incremental export. */
final class DynamoDbEvents implements ChangeReader {
  private final EventFields fields =
      new EventFields(
          "Keys", "NewImage", "Metadata.WriteTimestampMicros", "Metadata.WriteTimestampMicros.N");
  private final Normalizer keys = new Normalizer(Wrappers.DYNAMODB);
  private final Normalizer images = new Normalizer(Wrappers.DYNAMODB);

  @Override
  public Optional<ChangeEvent> read(Document event) throws InvalidRecord {
    fields.read(event.bytes(), event.length());
    Document key =
        item(
            keys,
            fields
                .object("Keys")
                .orElseThrow(
                    () ->
                        new InvalidRecord("no Keys, so it is no record of an incremental export")));
    String position =
        fields
            .sortable("Metadata.WriteTimestampMicros.N")
            .or(() -> fields.sortable("Metadata.WriteTimestampMicros"))
            .orElseThrow(
                () ->
                    new InvalidRecord(
                        "no Metadata.WriteTimestampMicros, so it has no place in the log"));
    List<String> names = new ArrayList<>();
    JsonText json = new JsonText().reset(key.bytes(), 0, key.length());
    for (boolean more = json.enter(); more; more = json.more()) {
      json.readKey();
      names.add(json.string());
      json.readJson();
    }
    Collections.sort(names);
    Optional<byte[]> image = fields.object("NewImage");
    return Optional.of(
        new ChangeEvent(key, names, image.isEmpty() ? null : item(images, image.get()), position));
  }

  /** As a full export has it, so that an attribute that is itself named Item stays one. */
  private static Document item(Normalizer normalizer, byte[] attributes) throws InvalidRecord {
    return normalizer.read(("{\"Item\":" + new String(attributes, UTF_8) + "}").getBytes(UTF_8));
  }
}
