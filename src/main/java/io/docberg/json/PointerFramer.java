package io.docberg.json;

import static io.docberg.error.Message.option;
import static io.docberg.json.Window.END;

import com.fasterxml.jackson.core.JsonPointer;
import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Streams through each wrapper of a file to the array at a JSON Pointer, and reads its elements.
 */
final class PointerFramer {
  private static final int NAMES_SHOWN = 20;

  private final Reading reading;
  private final Window window;
  private final String pointer;
  private final Set<String> leftBehind = new LinkedHashSet<>();
  private boolean found;

  PointerFramer(Reading reading, String pointer) {
    this.reading = reading;
    this.window = reading.window();
    this.pointer = pointer;
  }

  void read() throws IOException {
    if (window.skipWhiteSpace() == END) {
      return;
    }
    do {
      descend(JsonPointer.compile(pointer), "");
    } while (window.skipWhiteSpace() != END);
    String names = String.join(", ", leftBehind);
    if (!found) {
      throw DocbergException.data(
          "Cannot read %s: %s matches nothing%s.",
          reading.file(),
          option("records-at", pointer),
          names.isEmpty() ? "" : ". It has " + names);
    }
    if (!names.isEmpty()) {
      reading
          .sink()
          .warn(
              Message.of(
                  "%s leaves these fields behind: %s. `docberg split` keeps them.",
                  option("records-at", pointer), names));
    }
  }

  private void descend(JsonPointer rest, String path) throws IOException {
    int first = window.skipWhiteSpace();
    if (rest.matches() && first == '[') {
      found = true;
      new ArrayFramer(reading).readElements();
    } else if (rest.matches() && first != 'n') {
      throw reading.damage("%s is not an array", option("records-at", pointer));
    } else if (ValueBounds.isOpener(first)) {
      searchContainer(rest, path, first == '{');
    } else {
      leave(path.isEmpty() ? "a top-level value" : path);
    }
  }

  private void searchContainer(JsonPointer rest, String path, boolean object) throws IOException {
    char closer = object ? '}' : ']';
    window.skip(1);
    for (long index = 0; window.skipWhiteSpace() != closer; index++) {
      if (index > 0) {
        expect(',');
      }
      String name = object ? readKey() : Long.toString(index);
      String inner = path.isEmpty() ? name : path + "/" + name;
      if (name.equals(rest.getMatchingProperty())) {
        descend(rest.tail(), inner);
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
