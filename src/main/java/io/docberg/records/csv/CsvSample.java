package io.docberg.records.csv;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The first rows of a file as one delimiter cuts them, from which the file's layout is judged. */
record CsvSample(byte delimiter, List<Row> rows) {
  static final int BYTES = 1 << 18;
  private static final int ROWS = 60;
  private static final String COMMON_DELIMITERS = ",;\t|";

  /**
   * A row that is not blank.
   *
   * @param index the number of rows above it, blank ones included
   * @param filled the number of fields up to the last that holds something
   * @param couldBeHeader whether it has a name, and no number, in each of its filled fields
   */
  record Row(int index, int fields, int filled, boolean couldBeHeader) {}

  static CsvSample of(byte[] head, int from, byte delimiter, int skipRows) throws IOException {
    CsvScanner scanner =
        new CsvScanner(new ByteArrayInputStream(head, from, head.length), delimiter, BYTES);
    List<Row> rows = new ArrayList<>();
    for (int index = 0; rows.size() < ROWS && scanner.next(); index++) {
      if (index < skipRows) {
        continue;
      }
      int filled = scanner.filledCount();
      if (scanner.fault().isPresent()) {
        rows.add(new Row(index, 1, 1, false));
      } else if (filled > 0) {
        boolean names =
            IntStream.range(0, filled).mapToObj(scanner::text).allMatch(CsvSample::isName);
        rows.add(new Row(index, scanner.fieldCount(), filled, names));
      }
    }
    return new CsvSample(delimiter, rows);
  }

  /** The sample of the common delimiter that makes the most regular table; a comma on a tie. */
  static CsvSample detect(byte[] head, int from, int skipRows) throws IOException {
    Comparator<CsvSample> regularity =
        Comparator.comparingDouble(CsvSample::regularity).thenComparingInt(CsvSample::usualWidth);
    CsvSample best = of(head, from, (byte) COMMON_DELIMITERS.charAt(0), skipRows);
    for (int i = 1; i < COMMON_DELIMITERS.length(); i++) {
      CsvSample other = of(head, from, (byte) COMMON_DELIMITERS.charAt(i), skipRows);
      if (other.regularity() > 0 && regularity.compare(other, best) > 0) {
        best = other;
      }
    }
    return best;
  }

  private static boolean isName(String text) {
    return text.codePoints().anyMatch(Character::isLetter);
  }

  /** The share of rows that have the usual width, plus one if the first row is divided at all. */
  private double regularity() {
    if (rows.isEmpty()) {
      return 0;
    }
    int width = usualWidth();
    long usual = width == 1 ? 0 : rows.stream().filter(row -> row.fields() == width).count();
    return (double) usual / rows.size() + (rows.get(0).fields() > 1 ? 1 : 0);
  }

  private int usualWidth() {
    return rows.stream()
        .collect(Collectors.groupingBy(Row::fields, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  /**
   * The number of rows above the real header, if the first row is too narrow to be it: a later row
   * of names is wider, and so are most of the rows below that one.
   */
  OptionalInt titleRows() {
    OptionalInt found = OptionalInt.empty();
    int headerWidth = rows.isEmpty() ? 0 : rows.get(0).filled();
    for (int i = 1; i < rows.size() - 1; i++) {
      Row candidate = rows.get(i);
      int width = headerWidth;
      List<Row> below = rows.subList(i + 1, rows.size());
      if (candidate.couldBeHeader()
          && candidate.filled() > width
          && 2 * below.stream().filter(row -> row.filled() > width).count() > below.size()) {
        found = OptionalInt.of(candidate.index());
        headerWidth = candidate.filled();
      }
    }
    return found;
  }
}
