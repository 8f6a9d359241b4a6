package io.docberg.layout.typed.convert;

import io.docberg.error.Warnings;
import io.docberg.records.csv.ColumnForms;
import io.docberg.records.csv.CsvReader;
import io.docberg.records.csv.CsvScanner;
import io.docberg.text.Notation;
import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Turns the records of one CSV file into a table's rows. */
public final class CsvConverter {
  private static final Set<Type.TypeID> NUMBERS =
      Set.of(
          Type.TypeID.INTEGER,
          Type.TypeID.LONG,
          Type.TypeID.FLOAT,
          Type.TypeID.DOUBLE,
          Type.TypeID.DECIMAL);
  private static final Set<Type.TypeID> TIMES = Set.of(Type.TypeID.DATE, Type.TypeID.TIMESTAMP);

  private final CsvReader file;
  private final StructBuilder rows;
  private final int[] columns;
  private final boolean[] numeric;
  private final boolean[] typed;
  private final ColumnForms forms;

  /** Null for a field that has neither a name nor a column, and so must stay empty. */
  private final @Nullable TextParser[] parsers;

  /**
   * Prepares to convert; {@code notes} hears of each form of numbers or dates that the file
   * settles.
   */
  public CsvConverter(CsvReader file, StructBuilder rows, Notation notation, Warnings notes) {
    this.file = file;
    this.rows = rows;
    this.columns = new int[file.names().size()];
    this.parsers = new TextParser[columns.length];
    this.numeric = new boolean[columns.length];
    this.typed = new boolean[columns.length];
    this.forms = new ColumnForms(file, notation, field -> typed[field], notes);
    for (int field = 0; field < columns.length; field++) {
      if (!file.names().get(field).isEmpty() || rows.find(file.name(field)).isPresent()) {
        columns[field] = rows.indexOf(file.name(field));
        Type type = rows.type(columns[field]);
        parsers[field] = new TextParser(type, notation);
        numeric[field] = NUMBERS.contains(type.typeId());
        typed[field] = numeric[field] || TIMES.contains(type.typeId());
      }
    }
  }

  public InternalRow convert(CsvScanner record) throws IOException {
    rows.begin();
    for (int field = 0; field < columns.length; field++) {
      if (parsers[field] != null) {
        set(record, field);
      } else if (record.from(field) < record.to(field)) {
        throw Misfit.unknownColumn(file.name(field));
      }
    }
    return rows.finish();
  }

  private void set(CsvScanner record, int field) throws IOException {
    if (numeric[field] && forms.beforeNumber(field)) {
      takeForms();
    }
    try {
      TextParser parser = Objects.requireNonNull(parsers[field]);
      rows.set(
          columns[field],
          record.isNull(field)
              ? null
              : parser.parse(record.bytes(field), record.from(field), record.to(field)));
    } catch (Misfit misfit) {
      if (!typed[field] || !forms.afterMisfit(field)) {
        throw misfit.within(rows.name(columns[field]));
      }
      takeForms();
      set(record, field);
    }
  }

  private void takeForms() {
    for (int field = 0; field < columns.length; field++) {
      if (typed[field]) {
        parsers[field] = new TextParser(rows.type(columns[field]), forms.of(field));
      }
    }
  }
}
