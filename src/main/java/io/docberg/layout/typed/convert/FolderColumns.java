package io.docberg.layout.typed.convert;

import io.docberg.error.DocbergException;
import io.docberg.records.columnar.FolderValue;
import io.docberg.source.range.OpenRange;
import io.docberg.text.Notation;
import java.nio.charset.StandardCharsets;

/** Takes the values in the names of a file's folders as columns of its records. */
public final class FolderColumns {
  private FolderColumns() {}

  /** Supplies the values to the table's columns of those names, for records that lack them. */
  public static void supply(OpenRange file, StructBuilder rows) {
    for (FolderValue folder : FolderValue.of(file)) {
      try {
        rows.find(folder.column()).ifPresent(column -> supply(folder, column, rows));
      } catch (Misfit misfit) {
        throw DocbergException.data(
            "Cannot load %s: its folder's name gives a value for %s. Rename the folder.",
            file.displayName(), misfit.within(folder.column()).reason());
      }
    }
  }

  private static void supply(FolderValue folder, int column, StructBuilder rows) {
    TextParser parser = new TextParser(rows.type(column), Notation.PLAIN);
    rows.supply(
        column,
        folder
            .value()
            .map(value -> value.getBytes(StandardCharsets.UTF_8))
            .map(text -> parser.parse(text, 0, text.length))
            .orElse(null));
  }
}
