package io.docberg.layout.typed.convert;

import io.docberg.records.csv.CsvReader;
import io.docberg.records.csv.CsvScanner;
import io.docberg.text.Notation;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Turns the records of one CSV file into a table's rows. */
public final class CsvConverter {
  private final CsvReader file;
  private final StructBuilder rows;
  private final int[] columns;

  /** Null for a field that has neither a name nor a column, and so must stay empty. */
  private final @Nullable TextParser[] parsers;

  public CsvConverter(CsvReader file, StructBuilder rows, Notation notation) {
    this.file = file;
    this.rows = rows;
    this.columns = new int[file.names().size()];
    this.parsers = new TextParser[columns.length];
    for (int field = 0; field < columns.length; field++) {
      if (!file.names().get(field).isEmpty() || rows.find(file.name(field)).isPresent()) {
        columns[field] = rows.indexOf(file.name(field));
        parsers[field] = new TextParser(rows.type(columns[field]), notation);
      }
    }
  }

  public InternalRow convert(CsvScanner record) {
    rows.begin();
    for (int field = 0; field < columns.length; field++) {
      TextParser parser = parsers[field];
      if (parser != null) {
        set(columns[field], parser, record, field);
      } else if (record.from(field) < record.to(field)) {
        throw Misfit.unknownColumn(file.name(field));
      }
    }
    return rows.finish();
  }

  private void set(int column, TextParser parser, CsvScanner record, int field) {
    try {
      rows.set(
          column,
          record.isNull(field)
              ? null
              : parser.parse(record.bytes(field), record.from(field), record.to(field)));
    } catch (Misfit misfit) {
      throw misfit.within(rows.name(column));
    }
  }
}
