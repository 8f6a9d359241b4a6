package io.docberg.job.load.typed.infer;

import io.docberg.job.load.typed.infer.ScalarShape.Kind;
import io.docberg.json.Document;
import io.docberg.json.JsonText;
import io.docberg.text.Notation;
import io.docberg.text.NumberText;
import io.docberg.text.TimeText;

/** Notes the values of JSON records in a {@link Shape}. */
final class JsonSurvey {
  /** Deeper values stay JSON text, which keeps a schema within what engines can read. */
  private static final int MAX_DEPTH = 32;

  private final JsonText json = new JsonText();
  private final NumberText number = new NumberText();
  private final TimeText time = new TimeText(Notation.PLAIN);

  /** A record that is no object tells nothing; it is rejected when rows are made. */
  void add(Document record, Shape records) {
    json.reset(record.bytes(), 0, record.length());
    if (json.peek() == '{') {
      addObject(records, 0);
    }
  }

  private void addValue(Shape shape, int depth) {
    byte first = json.peek();
    if (first == 'n' || shape.isSettled()) {
      json.readJson();
    } else if (first == '"') {
      json.readString();
      addString(shape.scalars());
    } else if (first == '{' && depth < MAX_DEPTH) {
      addObject(shape, depth);
    } else if (first == '[' && depth < MAX_DEPTH) {
      Shape elements = shape.elements();
      for (boolean more = json.enter(); more; more = json.more()) {
        addValue(elements, depth + 1);
      }
    } else {
      json.readJson();
      if (number.scan(json.text(), json.from(), json.to())) {
        shape.scalars().add(number);
      } else {
        shape.scalars().add(first == 't' || first == 'f' ? Kind.BOOLEAN : Kind.TEXT);
      }
    }
  }

  private void addObject(Shape shape, int depth) {
    shape.addObject(false);
    for (boolean more = json.enter(); more; more = json.more()) {
      json.readKey();
      addValue(shape.member(json.string()), depth + 1);
    }
  }

  private void addString(ScalarShape scalars) {
    if (time.scan(json.text(), json.from(), json.to())) {
      scalars.add(time);
    } else {
      boolean nonFinite = NumberText.nonFinite(json.text(), json.from(), json.to()) != null;
      scalars.add(nonFinite ? Kind.NON_FINITE : Kind.TEXT);
    }
  }
}
