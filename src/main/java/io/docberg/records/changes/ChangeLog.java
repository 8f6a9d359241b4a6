package io.docberg.records.changes;

import io.docberg.error.Message;
import io.docberg.json.Wrappers;
import java.util.Locale;
import java.util.function.Consumer;

/** The kinds of change log. */
public enum ChangeLog {
  MONGO,
  DEBEZIUM,
  DYNAMODB;

  /** A reader of this log's events, for one thread. */
  public ChangeReader open(Wrappers wrappers, Consumer<Message> warnings) {
    return switch (this) {
      case MONGO -> new MongoEvents(warnings);
      case DEBEZIUM -> new DebeziumEvents(wrappers);
      case DYNAMODB -> new DynamoDbEvents();
    };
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
