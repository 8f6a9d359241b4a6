package io.docberg.job.query;

import io.docberg.job.command.ResultJson;
import io.docberg.spark.version.VariantValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** Lays rows out in columns as wide as the first rows need. No value is ever cut. */
final class TextTable {
  /** One longer value runs over its column rather than widen every row. */
  private static final int MAX_WIDTH = 120;

  private static final String GAP = "  ";
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private final StructField[] columns;
  private final int[] widths;

  TextTable(StructType schema, List<Map<String, Object>> firstRows) {
    this.columns = schema.fields();
    this.widths = new int[columns.length];
    widen(names());
    firstRows.forEach(row -> widen(cells(row)));
  }

  String header() {
    return line(names())
        + "\n"
        + Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining(GAP));
  }

  String row(Map<String, Object> row) {
    return line(cells(row));
  }

  private void widen(List<String> cells) {
    for (int column = 0; column < widths.length; column++) {
      widths[column] = Math.max(widths[column], width(cells.get(column)));
    }
  }

  private String line(List<String> cells) {
    List<String> padded = new ArrayList<>();
    for (int column = 0; column < widths.length; column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
      if (columns[column].dataType() instanceof NumericType) {
        padded.add(padding + cell);
      } else {
        padded.add(column == widths.length - 1 ? cell : cell + padding);
      }
    }
    return String.join(GAP, padded);
  }

  private List<String> names() {
    return Arrays.stream(columns).map(column -> visible(column.name())).toList();
  }

  private List<String> cells(Map<String, Object> row) {
    List<String> cells = new ArrayList<>();
    for (Object value : row.values()) {
      cells.add(visible(text(value, columns[cells.size()])));
    }
    return cells;
  }

  private static String text(@Nullable Object value, StructField column) {
    if (value == null) {
      return "NULL";
    }
    return value instanceof String string && !VariantValues.isType(column.dataType())
        ? string
        : ResultJson.of(value);
  }

  /** Keeps data from moving the cursor. A lone column, such as a plan, keeps its line breaks. */
  private String visible(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            control ->
                Matcher.quoteReplacement(
                    switch (control.group()) {
                      case "\n" -> columns.length == 1 ? "\n" : "\\n";
                      case "\r" -> "\\r";
                      case "\t" -> "\\t";
                      default -> "\\u%04x".formatted((int) control.group().charAt(0));
                    }));
  }

  private static int width(String cell) {
    return cell.length() > MAX_WIDTH ? MAX_WIDTH : Utils.stringHalfWidth(cell);
  }
}
