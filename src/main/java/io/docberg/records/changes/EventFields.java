package io.docberg.records.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.JsonText;
import io.docberg.json.path.JsonPath;
import io.docberg.json.select.PathFinder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The fields of one normalized event, by dotted paths that are found in one pass. */
final class EventFields {
  private static final int POSITION_DIGITS = 20;

  private final List<String> paths;
  private final PathFinder finder;
  private byte[] json = new byte[0];
  private int length;

  EventFields(String... paths) {
    this.paths = List.of(paths);
    this.finder =
        new PathFinder(
            Stream.of(paths).map(path -> JsonPath.parse(path).plainSteps().orElseThrow()).toList());
  }

  void read(byte[] event, int eventLength) {
    json = event;
    length = eventLength;
    finder.find(json, length);
  }

  /** A value that is there and not null, as JSON. */
  Optional<byte[]> json(String path) {
    int start = finder.start(json, paths.indexOf(path));
    return start == JsonText.ABSENT
        ? Optional.empty()
        : Optional.of(Arrays.copyOfRange(json, start, JsonText.valueEnd(json, start, length)));
  }

  Optional<byte[]> object(String path) {
    return json(path).filter(value -> value[0] == '{');
  }

  /** A string's value, or any other value's JSON. */
  Optional<String> text(String path) {
    return json(path)
        .map(
            value ->
                value[0] == '"'
                    ? JsonText.unquote(value, 0, value.length)
                    : new String(value, UTF_8));
  }

  /** A whole number from 0 up, padded so that its text sorts as it does. */
  Optional<String> sortable(String path) {
    return text(path).filter(StringUtils::isNumeric).map(EventFields::padded);
  }

  static String padded(Object number) {
    return StringUtils.leftPad(number.toString(), POSITION_DIGITS, '0');
  }

  static DocbergException endOfSource(String event) {
    return DocbergException.data(
        "Cannot follow the source past a "
            + event
            + " event: the table would keep rows that the source no longer has. Load a new dump with %s, then only the changes after it.",
        Message.option("action", "overwrite"));
  }
}
