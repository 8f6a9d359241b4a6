package io.docberg.layout.typed.infer;

import io.docberg.records.columnar.FolderValue;
import io.docberg.source.range.OpenRange;
import io.docberg.text.NumberText;
import io.docberg.text.TimeText;
import io.docberg.text.ValueKind;
import java.nio.charset.StandardCharsets;

/** Notes the values in the names of a file's folders in an {@link InferredType}. */
final class FolderSurvey {
  private FolderSurvey() {}

  /** Notes the folders as columns, which hold integers, dates or text. */
  static void add(OpenRange file, InferredType records) {
    for (FolderValue folder : FolderValue.of(file)) {
      InferredScalar scalars = records.member(folder.column()).scalars();
      folder.value().ifPresent(value -> addValue(value.getBytes(StandardCharsets.UTF_8), scalars));
    }
  }

  private static void addValue(byte[] text, InferredScalar scalars) {
    NumberText number = new NumberText();
    TimeText time = new TimeText();
    if (number.scan(text, 0, text.length) && number.isIntegral() && !number.isCode()) {
      scalars.add(number);
    } else if (time.scan(text, 0, text.length)) {
      scalars.add(time.kind());
    } else {
      scalars.add(ValueKind.TEXT);
    }
  }
}
