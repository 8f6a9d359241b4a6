package io.docberg.json.frame;

import static io.docberg.error.Message.option;
import static io.docberg.json.Window.END;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.Window;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.RawRecord;
import io.docberg.json.normalize.ValueBounds;
import java.io.IOException;

/**
 * Reads an array's elements as records. Unlike lines, an array has no landmark from which to go on
 * after damage, so only an element whose own bounds are certain can be a reject.
 */
record ArrayFramer(Reading reading, Window window) {
  private static final Message ENDS_EARLY = Message.of("it ends early");

  ArrayFramer(Reading reading) {
    this(reading, reading.window());
  }

  void readWholeFile() throws IOException {
    if (window.skipWhiteSpace() != '[') {
      throw reading.damage("%s was given, but no array opens", option("framing", "array"));
    }
    readElements();
    if (window.skipWhiteSpace() != END) {
      throw broken(Message.of("other text follows its end"));
    }
  }

  /** Reads the array that opens at the window's position, and passes its end. */
  void readElements() throws IOException {
    window.skip(1);
    if (window.skipWhiteSpace() != ']') {
      readElement();
      while (window.skipWhiteSpace() == ',') {
        window.skip(1);
        readElement();
      }
      if (window.peek(0) != ']') {
        throw broken(window.peek(0) == END ? ENDS_EARLY : Message.of("a comma is missing"));
      }
    }
    window.skip(1);
  }

  /** Reads the value at the window's position as one record. */
  void readElement() throws IOException {
    int first = window.skipWhiteSpace();
    try {
      int length = reading.readRecord();
      if (length != Normalizer.TOO_LARGE) {
        reading.deliver(length);
      } else if (reading.oversize().isPresent()) {
        stream(reading.oversize().get());
      } else {
        reject(RawRecord.tooLarge(reading.limit()));
      }
    } catch (InvalidRecord invalid) {
      // A bare word could be any piece of a torn neighbour.
      if (first != '"' && !ValueBounds.isOpener(first)) {
        throw broken(first == END ? ENDS_EARLY : invalid.reason());
      }
      reject(invalid.reason());
    }
  }

  private void stream(OversizeHandler handler) throws IOException {
    try {
      handler.consume(window);
    } catch (InvalidRecord invalid) {
      throw broken(invalid.reason());
    }
    handler.accept();
  }

  private void reject(Message reason) throws IOException {
    long offset = window.offset();
    RawRecord raw = RawRecord.bounded(reading.file(), reading.limit());
    if (!ValueBounds.pass(window, raw)) {
      throw broken(window.peek(0) == END ? ENDS_EARLY : reason);
    }
    reading.sink().reject(offset, reason, raw.toArray());
  }

  private DocbergException broken(Message why) {
    DocbergException damage = reading.damage("the array of records is broken (%s)", why);
    return reading.settings().framing() == Framing.AUTO && reading.settings().recordsAt().isEmpty()
        ? damage.followedBy(
            Message.of("If the file holds one array a line, use %s.", option("framing", "lines")))
        : damage;
  }
}
