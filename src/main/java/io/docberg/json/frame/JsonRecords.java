package io.docberg.json.frame;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.json.Window;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.ValueBounds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;

/**
 * Reads streams of JSON as normalized documents and rejects. Damage past the record level is a
 * {@link DocbergException}. One instance serves many files, one after another.
 */
public final class JsonRecords {
  private final ReadSettings settings;
  private final Normalizer normalizer;
  private final Optional<OversizeHandler> oversize;

  public JsonRecords(ReadSettings settings) {
    this(settings, Optional.empty());
  }

  public JsonRecords(ReadSettings settings, Optional<OversizeHandler> oversize) {
    this.settings = settings;
    this.normalizer = new Normalizer(settings.wrappers());
    this.oversize = oversize;
  }

  /** Reads a file from its start. {@code file} names it in messages. */
  public void read(InputStream bytes, String file, RecordSink sink) throws IOException {
    try {
      TextInput text = TextInput.open(bytes, settings.encoding());
      Reading reading = reading(new Window(text.utf8(), text.offset()), file, sink);
      if (settings.recordsAt().isPresent()) {
        new PathFramer(reading, settings.recordsAt().get()).read();
      } else if (opensArray(reading.window())) {
        new ArrayFramer(reading).readWholeFile();
      } else {
        new SequenceFramer(reading).readWholeFile();
      }
    } catch (CharacterCodingException e) {
      throw DocbergException.data(
              "Cannot read %s: it is not valid %s. Name its encoding with %s.",
              file, settings.encoding().map(Object::toString).orElse("UTF-16"), option("encoding"))
          .withDamagedFile(file);
    }
  }

  /** Reads a later range of a file of values one after another, which begins at a record. */
  public void readRange(InputStream bytes, String file, RecordSink sink) throws IOException {
    new SequenceFramer(reading(new Window(bytes, 0), file, sink)).read();
  }

  private Reading reading(Window window, String file, RecordSink sink) {
    return new Reading(window, file, settings, normalizer, oversize, sink);
  }

  private boolean opensArray(Window window) throws IOException {
    if (settings.framing() != Framing.AUTO) {
      return settings.framing() == Framing.ARRAY && window.skipWhiteSpace() != Window.END;
    }
    int first = window.whiteSpaceEnd(0, settings.maxDocumentSize());
    if (window.peek(first) != '[') {
      return false;
    }
    window.skip(first);
    int after = ValueBounds.closedLength(window, settings.maxDocumentSize());
    if (after < 0) {
      return true;
    }
    after = window.whiteSpaceEnd(after, 2 * settings.maxDocumentSize());
    return "{[\"-0123456789tfnNI".indexOf(window.peek(after)) < 0;
  }
}
