package io.docberg.json.frame;

import static io.docberg.error.Message.option;
import static io.docberg.json.Window.END;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.Window;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.RawRecord;
import io.docberg.json.normalize.ValueBounds;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.PathSegment;
import io.docberg.json.path.RecordsAt;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Streams through each wrapper of a file to the arrays at a path, and reads their elements. Behind
 * a wildcard, as in {@code entry[*].resource}, a value that is no array is itself a record.
 */
final class PathFramer {
  private static final int NAMES_SHOWN = 20;

  private final Reading reading;
  private final Window window;
  private final String text;
  private final List<PathSegment> steps;
  private final boolean hasWildcard;

  /** A bare {@code data.items} may also be one key, as it is in a JSON Pointer. */
  private final Optional<String> asOneKey;

  private final Set<String> leftBehind = new LinkedHashSet<>();
  private boolean found;
  private boolean foundAsOneKey;

  PathFramer(Reading reading, String text) {
    this.reading = reading;
    this.window = reading.window();
    this.text = text;
    JsonPath path = JsonPath.parseRecordsAt(text);
    this.steps = RecordsAt.steps(path);
    this.hasWildcard = !path.isSingular();
    this.asOneKey = path.asOneKey().filter(text::equals);
  }

  void read() throws IOException {
    if (window.skipWhiteSpace() == END) {
      return;
    }
    do {
      descend(0, "");
    } while (window.skipWhiteSpace() != END);
    String names = String.join(", ", leftBehind);
    if (found && foundAsOneKey) {
      throw DocbergException.data(
          "Cannot read %s: %s is both a path and a key in it. Use %s or %s.",
          reading.file(),
          option("records-at", text),
          option("records-at", "/" + text.replace('.', '/')),
          option("records-at", "/" + text));
    } else if (!found && !foundAsOneKey) {
      throw DocbergException.data(
              "Cannot read %s: %s matches nothing%s.",
              reading.file(),
              option("records-at", text),
              names.isEmpty() ? "" : ". It has " + names)
          .withDamagedFile(reading.file());
    }
    if (!names.isEmpty()) {
      reading
          .sink()
          .warn(
              Message.of(
                  "%s leaves these fields behind: %s. `docberg split` keeps them.",
                  option("records-at", text), names));
    }
  }

  private void descend(int step, String path) throws IOException {
    int first = window.skipWhiteSpace();
    boolean isThere = step == steps.size();
    if (isThere && first == '[') {
      found = true;
      new ArrayFramer(reading).readElements();
    } else if (isThere && first != 'n') {
      if (!hasWildcard) {
        throw reading.damage("%s is not an array", option("records-at", text));
      }
      found = true;
      new ArrayFramer(reading).readElement();
    } else if (ValueBounds.isOpener(first)) {
      searchContainer(step, path, first == '{');
    } else {
      leave(path.isEmpty() ? "a top-level value" : path);
    }
  }

  private void searchContainer(int step, String path, boolean object) throws IOException {
    char closer = object ? '}' : ']';
    boolean takesAll = steps.get(step).isWildcard();
    window.skip(1);
    // A page with no entries has no records, which is no mismatch.
    found |= takesAll && window.skipWhiteSpace() == closer;
    for (long index = 0; window.skipWhiteSpace() != closer; index++) {
      if (index > 0) {
        expect(',');
      }
      String name = object ? readKey() : Long.toString(index);
      String inner = (path.isEmpty() ? "" : path + "/") + (takesAll ? "*" : name);
      if (takesAll || steps.get(step).name().orElseThrow().equals(name)) {
        descend(step + 1, inner);
      } else if (step == 0
          && asOneKey.equals(Optional.of(name))
          && window.skipWhiteSpace() == '[') {
        foundAsOneKey = true;
        new ArrayFramer(reading).readElements();
      } else {
        leave(inner);
      }
    }
    window.skip(1);
  }

  private String readKey() throws IOException {
    try {
      int length = window.skipWhiteSpace() == '"' ? reading.readRecord() : Normalizer.TOO_LARGE;
      if (length == Normalizer.TOO_LARGE) {
        throw broken();
      }
      Document key = reading.normalizer().document();
      window.skip(length);
      expect(':');
      return JsonText.unquote(key.bytes(), 0, key.length());
    } catch (InvalidRecord invalid) {
      throw reading.damage("a key around the records is bad (%s)", invalid.reason());
    }
  }

  private void leave(String name) throws IOException {
    leftBehind.add(leftBehind.size() < NAMES_SHOWN || leftBehind.contains(name) ? name : "...");
    window.skipWhiteSpace();
    if (!ValueBounds.pass(window, RawRecord.unbounded(0))) {
      throw broken();
    }
  }

  private void expect(char token) throws IOException {
    if (window.skipWhiteSpace() != token) {
      throw broken();
    }
    window.skip(1);
  }

  private DocbergException broken() throws IOException {
    return reading.damage(
        "the JSON around the records " + (window.peek(0) == END ? "ends early" : "is broken"));
  }
}
