package io.docberg.job.command;

import io.docberg.records.csv.CsvDialect;
import io.docberg.text.Notation;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;

/** The options for CSV sources. */
public final class CsvOptions {
  public static final Option<Character> DELIMITER =
      Option.of(
          "delimiter",
          "C",
          "CSV: the character between fields, or 'tab'. By default the comma, semicolon, tab or"
              + " bar that the file uses.",
          CsvOptions::delimiter);
  public static final Option<Integer> SKIP_ROWS =
      Option.count("skip-rows", "CSV: the number of rows above the header, blank ones included.");
  public static final Option<String> DATE_FORMAT =
      Option.of(
          "date-format",
          "PATTERN",
          "CSV: how dates are written, if not in ISO 8601, such as dd/MM/yyyy.",
          CsvOptions::dateFormat);
  public static final Option<Boolean> DECIMAL_COMMA =
      Option.flag(
          "decimal-comma",
          "CSV: numbers are written like 1.234,5. Set to false, they are written like 1,234.5.");

  public static final List<Option<?>> ALL =
      List.of(DELIMITER, SKIP_ROWS, DATE_FORMAT, DECIMAL_COMMA);

  private CsvOptions() {}

  /** Whatever is absent is told from the file, or asked for where the file leaves it open. */
  public static CsvDialect from(Arguments arguments) {
    Notation.Comma comma =
        !arguments.has(DECIMAL_COMMA)
            ? Notation.Comma.UNSETTLED
            : arguments.get(DECIMAL_COMMA) ? Notation.Comma.DECIMAL : Notation.Comma.GROUPING;
    return new CsvDialect(
        arguments.find(DELIMITER).orElse(null),
        arguments.find(SKIP_ROWS).orElse(null),
        new Notation(true, comma, arguments.find(DATE_FORMAT).orElse("")));
  }

  private static char delimiter(String text) {
    if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
      return '\t';
    } else if (!text.matches("[\\p{ASCII}&&[^\"\r\n]]")) {
      throw new IllegalArgumentException("'tab' or one ASCII character other than a quote");
    }
    return text.charAt(0);
  }

  private static String dateFormat(String pattern) {
    if (!readsWhatItWrites(pattern)) {
      throw new IllegalArgumentException(
          "a pattern with a year (yyyy), a month (MM) and a day (dd), such as dd/MM/yyyy or"
              + " 'MM/dd/yyyy HH:mm'");
    }
    return pattern;
  }

  /** Catches the usual slips, such as {@code mm} for the month or {@code hh} without AM and PM. */
  private static boolean readsWhatItWrites(String pattern) {
    ZonedDateTime sample = ZonedDateTime.of(2026, 11, 23, 17, 45, 0, 0, ZoneOffset.UTC);
    try {
      DateTimeFormatter formatter = Notation.formatter(pattern);
      TemporalAccessor parsed = formatter.parse(formatter.format(sample));
      boolean timed =
          parsed.isSupported(ChronoField.HOUR_OF_AMPM)
              || parsed.isSupported(ChronoField.MINUTE_OF_HOUR);
      return LocalDate.from(parsed).equals(sample.toLocalDate())
          && (!timed || LocalTime.from(parsed).getHour() == sample.getHour());
    } catch (IllegalArgumentException | DateTimeException e) {
      return false;
    }
  }
}
