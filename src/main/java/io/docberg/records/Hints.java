package io.docberg.records;

import static io.docberg.error.Message.option;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.Message;
import io.docberg.error.Warnings;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RecordCursor;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Wrappers;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Passes on a JSON file's records, and tells by the first what the user may have meant instead. */
final class Hints extends DerivedDocuments<Document> {
  private static final int START_BYTES = 4096;
  private static final int DEEPEST_ENVELOPE = 3;

  private static final String KEY = "\"[^\"\\\\]{1,200}\":";
  private static final String ATTRIBUTE = "\\{\"(S|N|B|BOOL|NULL|M|L|SS|NS|BS)\":";
  private static final Pattern DYNAMODB_ITEM =
      Pattern.compile(
          "\\{(\"(Item|Metadata|Keys)\":\\{)?"
              + KEY
              + "\\{\"(S|N|B)\":\"|\\{(\"Item\":\\{)?"
              + KEY
              + ATTRIBUTE
              + ".*?"
              + ATTRIBUTE);
  private static final Pattern DYNAMODB_CHANGE =
      Pattern.compile("\"Metadata\":\\{\"WriteTimestampMicros\":");
  private static final Pattern BULK_ACTION =
      Pattern.compile("\\{\"(index|create|update|delete)\":\\{(\"(_index|_id|_type)\":.*)?}}");
  private static final Pattern JSON_STRING = Pattern.compile("\"\\[?\\{ ?\\\\\"");

  private final ReadSettings settings;
  private final Warnings notes;
  private long records;
  private Optional<Message> ofAnyFile = Optional.empty();
  private Optional<Message> ofOneRecord = Optional.empty();

  Hints(RecordCursor<Document> documents, ReadSettings settings, Warnings notes) {
    super(documents);
    this.settings = settings;
    this.notes = notes;
  }

  @Override
  public boolean next() throws IOException {
    if (source.next()) {
      return true;
    }
    ofOneRecord.filter(hint -> records == 1).or(() -> ofAnyFile).ifPresent(notes::warn);
    return false;
  }

  @Override
  public Document record() throws IOException, InvalidRecord {
    Document document = source.record();
    if (records++ == 0) {
      ofAnyFile =
          byStart(start(document.bytes(), 0, document.length())).or(() -> stringField(document));
      ofOneRecord = settings.recordsAt().isPresent() ? Optional.empty() : envelope(document);
    }
    return document;
  }

  private static String start(byte[] json, int from, int to) {
    return new String(json, from, Math.min(to - from, START_BYTES), UTF_8);
  }

  private Optional<Message> byStart(String start) {
    if (DYNAMODB_CHANGE.matcher(start).find()) {
      return hint(
          "The records look like an incremental export of DynamoDB, and each change is a row. To apply the changes to a table of the items, use %s.",
          option("changes", "dynamodb"));
    } else if (settings.wrappers() != Wrappers.DYNAMODB
        && DYNAMODB_ITEM.matcher(start).lookingAt()) {
      return hint(
          "The records look like DynamoDB items, whose values stay wrapped in their types. For plain values, load a new table with %s.",
          option("wrappers", "dynamodb"));
    } else if (BULK_ACTION.matcher(start).matches()) {
      return hint(
          "The records look like an Elasticsearch bulk file, and each action line is a row. For just the documents, load what this prints: `grep -vE '^[{] *\"(index|create|update|delete)\" *:' FILE`");
    } else if (JSON_STRING.matcher(start).lookingAt()) {
      return hint(
          "The records look like JSON inside strings, and each string is a row. For the documents, load what this prints: `jq -r '.. | strings' FILE`");
    }
    return Optional.empty();
  }

  /** A record that is mostly one string of JSON, as from a queue or a log. */
  private static Optional<Message> stringField(Document document) {
    return largestMember(document.bytes(), 0, document.length())
        .filter(field -> field.key().matches("[A-Za-z_]\\w{0,100}"))
        .filter(
            field ->
                JSON_STRING.matcher(start(document.bytes(), field.from(), field.to())).lookingAt())
        .flatMap(
            field ->
                hint(
                    "The field %s looks like JSON inside a string, and stays a string. A query of the view can open it with `parse_json(doc:%s::string)`; before Spark 4.1, query the table for `get_json_object(string(doc), '$.%s')`",
                    field.key(), field.key(), field.key()));
  }

  /**
   * A record that is mostly one array of objects. One with an id is a document, unless that is all
   * it is.
   */
  private static Optional<Message> envelope(Document document) {
    byte[] json = document.bytes();
    boolean hasId =
        json[0] == '{'
            && Stream.of("_id", "id")
                .anyMatch(
                    key -> JsonText.member(json, 0, document.length(), JsonText.quote(key)) >= 0);
    StringBuilder pointer = new StringBuilder();
    Optional<LargeMember> inner = largestMember(json, 0, document.length());
    for (int depth = 0; depth < DEEPEST_ENVELOPE && inner.isPresent(); depth++) {
      LargeMember field = inner.get();
      pointer.append('/').append(field.key().replace("~", "~0").replace("/", "~1"));
      if (json[field.from()] == '[' && json[field.from() + 1] == '{') {
        boolean isAll = field.length() > Math.max(START_BYTES, document.length() * 0.95);
        return hasId && !isAll
            ? Optional.empty()
            : hint(
                "A file is one record that looks like an envelope around an array of records. For a row for each of those, use %s.",
                option("records-at", pointer.toString()));
      }
      inner = largestMember(json, field.from(), field.to());
    }
    return Optional.empty();
  }

  private record LargeMember(String key, int from, int to) {
    int length() {
      return to - from;
    }
  }

  /** The member that takes over a third of an object, and more than any other, if there is one. */
  private static Optional<LargeMember> largestMember(byte[] json, int from, int to) {
    LargeMember largest = new LargeMember("", from, from);
    int at = from + 1;
    while (json[from] == '{' && at < to - 1) {
      int value = JsonText.stringEnd(json, at) + 1;
      int end = JsonText.valueEnd(json, value, to);
      if (end - value > largest.length()) {
        largest = new LargeMember(JsonText.unquote(json, at, value - 1), value, end);
      }
      at = end + 1;
    }
    return Optional.of(largest).filter(member -> member.length() > (to - from) / 3);
  }

  private static Optional<Message> hint(String format, Object... arguments) {
    return Optional.of(Message.of(format, arguments));
  }
}
