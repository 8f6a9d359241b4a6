package io.docberg.records.changes;

import io.docberg.error.Warnings;
import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Wrappers;
import io.docberg.json.path.JsonPath;
import io.docberg.json.select.ValueFinder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of change log. */
public enum ChangeLog {
  MONGO,
  DEBEZIUM,
  DYNAMODB;

  /** A reader of this log's events, for one thread. */
  public ChangeReader open(Wrappers wrappers, Warnings warnings) {
    return switch (this) {
      case MONGO -> new MongoEvents(warnings);
      case DEBEZIUM -> new DebeziumEvents(wrappers);
      case DYNAMODB -> new DynamoDbEvents();
    };
  }

  /** Whether a record has the fields by which this log's events are known. */
  public boolean isEvent(Document record) {
    List<String> keys =
        switch (this) {
          case MONGO -> List.of("operationType", "documentKey");
          case DEBEZIUM -> List.of("op", "source");
          case DYNAMODB -> List.of("Keys", "Metadata");
        };
    return Stream.of("", "payload.")
        .anyMatch(
            prefix ->
                keys.stream()
                    .allMatch(
                        key ->
                            new ValueFinder(JsonPath.parse(prefix + key))
                                    .find(record.bytes(), record.length())
                                != JsonText.ABSENT));
  }

  /** What to unwrap in a whole event. A DynamoDB record has its typed values further in. */
  public Wrappers wrappersOfEvents(Wrappers ofDocuments) {
    return this == DYNAMODB ? Wrappers.NONE : ofDocuments;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
