package io.docberg.layout.typed.infer;

import io.docberg.error.Message;
import io.docberg.records.csv.CsvReader;
import io.docberg.records.csv.CsvScanner;
import io.docberg.text.Notation;
import io.docberg.text.NumberText;
import io.docberg.text.TimeText;
import io.docberg.text.ValueKind;
import java.io.IOException;
import java.util.Optional;

/** Notes the values of one CSV file in an {@link InferredType}. */
final class CsvSurvey {
  private final CsvReader csv;
  private final String file;
  private final Notation notation;
  private final NumberText number = new NumberText();
  private final TimeText time;

  CsvSurvey(CsvReader csv, String file, Notation notation) {
    this.csv = csv;
    this.file = file;
    this.notation = notation;
    this.time = new TimeText(notation);
  }

  void addTo(InferredType records) throws IOException {
    // A column without a name counts only once it holds a value.
    InferredType[] columns = new InferredType[csv.names().size()];
    for (int field = 0; field < columns.length; field++) {
      if (!csv.names().get(field).isEmpty()) {
        columns[field] = records.member(csv.name(field));
      }
    }
    CsvScanner record = csv.record();
    while (csv.next()) {
      int fields = csv.fault().isPresent() ? 0 : columns.length;
      for (int field = 0; field < fields; field++) {
        if (columns[field] == null && record.from(field) < record.to(field)) {
          columns[field] = records.member(csv.name(field));
        }
        if (columns[field] != null && !columns[field].isSettled() && !record.isNull(field)) {
          add(record, field, columns[field].scalars());
        }
      }
    }
  }

  private void add(CsvScanner record, int field, InferredScalar scalars) {
    byte[] text = record.bytes(field);
    int from = Notation.skipPadding(text, record.from(field), record.to(field));
    int to = Notation.dropPadding(text, from, record.to(field));
    if (from == to) {
      if (record.isQuoted(field) && !record.isAllQuoted()) {
        scalars.add(ValueKind.TEXT);
      }
    } else if (notation.hasDateFormat() && time.scan(text, from, to)) {
      scalars.add(time.kind());
    } else if (notation.scan(number, text, from, to)) {
      if (number.isCode()) {
        scalars.add(ValueKind.TEXT);
      } else {
        scalars.add(number);
      }
    } else if (time.scan(text, from, to)) {
      scalars.add(time.kind());
    } else if (NumberText.nonFinite(text, from, to) != null) {
      scalars.add(ValueKind.NON_FINITE);
    } else {
      addWord(record.text(field).strip(), field, scalars);
    }
  }

  private void addWord(String word, int field, InferredScalar scalars) {
    Optional<Message> commaRemedy = notation.commaRemedy(word);
    Optional<Message> remedy = commaRemedy.or(() -> notation.dateRemedy(word));
    if (remedy.isPresent()) {
      scalars.addDoubt(
          commaRemedy.isPresent() ? ValueKind.FRACTION : ValueKind.DATE,
          Message.of(
              "Cannot load %s: column %s holds %s such as %s (record %d), which countries read"
                  + " differently. To load them, %s. To keep them as text, create the table first.",
              file,
              csv.name(field),
              commaRemedy.isPresent() ? "numbers" : "dates",
              word,
              csv.recordNumber(),
              remedy.get()));
    } else {
      boolean truth = word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false");
      scalars.add(truth ? ValueKind.BOOLEAN : ValueKind.TEXT);
    }
  }
}
