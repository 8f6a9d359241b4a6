package io.docberg.json.shape;

import io.docberg.text.NumberText;
import io.docberg.text.ValueKind;
import io.docberg.text.ValueRange;
import java.io.Serializable;
import java.util.Locale;

/** The type of a flat column. Precision and scale are 0 unless it is a decimal. */
public record ColumnType(Base base, int precision, int scale) implements Serializable {
  static final ColumnType BOOLEAN = new ColumnType(Base.BOOLEAN, 0, 0);
  static final ColumnType BIGINT = new ColumnType(Base.BIGINT, 0, 0);
  static final ColumnType TIMESTAMP = new ColumnType(Base.TIMESTAMP, 0, 0);
  static final ColumnType STRING = new ColumnType(Base.STRING, 0, 0);

  /** A type without its parameters. */
  public enum Base {
    /** Cells are {@link Boolean}. */
    BOOLEAN,
    /** Cells are {@link Long}. */
    BIGINT,
    /** Cells are {@link java.math.BigDecimal}, at the column's scale. */
    DECIMAL,
    /** Cells are {@link Long}: microseconds since 1970. */
    TIMESTAMP,
    /** Cells are {@code byte[]}: UTF-8. */
    STRING
  }

  /** Decimals come in two widths, so that a column's type seldom moves from run to run. */
  static ColumnType ofNumbers(ValueRange numbers) {
    boolean narrow = numbers.precision() <= NumberText.LONG_DIGITS;
    int precision = narrow ? NumberText.LONG_DIGITS : ValueRange.DECIMAL_DIGITS;
    return switch (numbers.fit()) {
      case LONG -> BIGINT;
      case DECIMAL -> new ColumnType(Base.DECIMAL, precision, numbers.scale());
      default -> STRING;
    };
  }

  /** The type of a {@link #label}. */
  static ColumnType parse(String label) {
    String[] parts = label.toUpperCase(Locale.ROOT).split("[(,)]", -1);
    Base base = Base.valueOf(parts[0]);
    return base == Base.DECIMAL
        ? new ColumnType(base, Integer.parseInt(parts[1]), Integer.parseInt(parts[2]))
        : new ColumnType(base, 0, 0);
  }

  /** This type if it holds the numbers, and else one that does and has as many decimal places. */
  ColumnType widenedFor(ValueRange numbers) {
    if (base == Base.BIGINT) {
      return ofNumbers(numbers);
    }
    ValueRange padded = new ValueRange().ruleOutDouble();
    padded.add(ValueKind.FRACTION);
    padded.addDigits(0, scale);
    padded.addAll(numbers);
    ColumnType needed = ofNumbers(padded);
    return base == Base.DECIMAL && needed.base == Base.DECIMAL
        ? new ColumnType(base, Math.max(precision, needed.precision), needed.scale)
        : STRING;
  }

  String label() {
    return sql().toLowerCase(Locale.ROOT);
  }

  /** The type as SQL spells it. */
  String sql() {
    return base == Base.DECIMAL ? "DECIMAL(" + precision + "," + scale + ")" : base.name();
  }
}
