package io.docberg.job.load.typed.infer;

import io.docberg.text.NumberText;
import io.docberg.text.TimeText;
import io.docberg.text.ValueKind;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** What is known of the scalars at one path, and the type that holds them all unchanged. */
final class ScalarShape implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int DECIMAL_DIGITS = 38;
  private static final int LONG_DIGITS = 19;
  private static final Set<Kind> NUMBERS = EnumSet.of(Kind.INTEGER, Kind.FRACTION, Kind.NON_FINITE);

  enum Kind {
    BOOLEAN,
    INTEGER,
    FRACTION,
    NON_FINITE,
    DATE,
    LOCAL_TIME,
    INSTANT,
    TEXT,
    /** A CSV number with a comma, which may start a fraction or group thousands. */
    DOUBTFUL_NUMBER,
    /** A CSV date that may start with the day or the month. */
    DOUBTFUL_DATE
  }

  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Set<Type> declared = new HashSet<>();
  private boolean observed;
  private boolean fitsLong = true;
  private boolean fitsDouble = true;
  private boolean fitsDecimal = true;
  private int integerDigits;
  private int fractionDigits;
  private String doubt = "";

  boolean isEmpty() {
    return kinds.isEmpty();
  }

  /** Whether the type is text whatever follows, so that further values need no look. */
  boolean isText() {
    return observed && kinds.contains(Kind.TEXT);
  }

  void add(Kind kind) {
    observed = true;
    kinds.add(kind);
    fitsDecimal &= kind != Kind.NON_FINITE;
  }

  void add(NumberText number) {
    add(number.isIntegral() ? Kind.INTEGER : Kind.FRACTION);
    integerDigits = Math.max(integerDigits, number.integerDigits());
    fractionDigits = Math.max(fractionDigits, number.fractionDigits());
    fitsLong = fitsLong && number.isIntegral() && number.toLong() != null;
    fitsDouble = fitsDouble && number.toDouble() != null;
  }

  void add(TimeText time) {
    if (!time.fitsMicroseconds()) {
      add(Kind.TEXT);
    } else if (time.kind() != ValueKind.DATE) {
      add(time.kind() == ValueKind.INSTANT ? Kind.INSTANT : Kind.LOCAL_TIME);
    } else {
      add(Kind.DATE);
    }
  }

  /** Notes a value that can be read in two ways, with what to tell the user about it. */
  void addDoubt(Kind kind, String message) {
    add(kind);
    doubt = doubt.isEmpty() ? message : doubt;
  }

  /** Notes a Parquet or ORC column's type, which is kept if all files agree on it. */
  void declare(Type type) {
    declared.add(type);
    switch (type.typeId()) {
      case BOOLEAN -> kinds.add(Kind.BOOLEAN);
      case INTEGER, LONG -> {
        kinds.add(Kind.INTEGER);
        integerDigits = Math.max(integerDigits, LONG_DIGITS);
      }
      case FLOAT, DOUBLE -> {
        kinds.add(Kind.FRACTION);
        fitsDecimal = false;
      }
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        kinds.add(Kind.FRACTION);
        fitsDouble = false;
        integerDigits = Math.max(integerDigits, decimal.precision() - decimal.scale());
        fractionDigits = Math.max(fractionDigits, decimal.scale());
      }
      case DATE -> kinds.add(Kind.DATE);
      case TIMESTAMP ->
          kinds.add(type.equals(Types.TimestampType.withZone()) ? Kind.INSTANT : Kind.LOCAL_TIME);
      default -> kinds.add(Kind.TEXT);
    }
  }

  void merge(ScalarShape other) {
    kinds.addAll(other.kinds);
    declared.addAll(other.declared);
    observed |= other.observed;
    fitsLong &= other.fitsLong;
    fitsDouble &= other.fitsDouble;
    fitsDecimal &= other.fitsDecimal;
    integerDigits = Math.max(integerDigits, other.integerDigits);
    fractionDigits = Math.max(fractionDigits, other.fractionDigits);
    doubt = doubt.isEmpty() ? other.doubt : doubt;
  }

  /** What the user must settle, if the values would be numbers or dates but for a doubt. */
  Optional<String> doubt() {
    Set<Kind> others = EnumSet.copyOf(kinds);
    if (others.remove(Kind.DOUBTFUL_NUMBER)) {
      others.removeAll(NUMBERS);
    } else if (others.remove(Kind.DOUBTFUL_DATE)) {
      others.removeAll(EnumSet.of(Kind.DATE, Kind.LOCAL_TIME));
    }
    return others.isEmpty() && !doubt.isEmpty() ? Optional.of(doubt) : Optional.empty();
  }

  Type type() {
    if (declared.size() == 1 && !observed) {
      return declared.iterator().next();
    } else if (kinds.equals(EnumSet.of(Kind.BOOLEAN))) {
      return Types.BooleanType.get();
    } else if (kinds.equals(EnumSet.of(Kind.DATE))) {
      return Types.DateType.get();
    } else if (kinds.equals(EnumSet.of(Kind.INSTANT))) {
      return Types.TimestampType.withZone();
    } else if (kinds.contains(Kind.LOCAL_TIME)
        && EnumSet.of(Kind.DATE, Kind.LOCAL_TIME).containsAll(kinds)) {
      return Types.TimestampType.withoutZone();
    }
    boolean numeric =
        NUMBERS.containsAll(kinds)
            && (kinds.contains(Kind.INTEGER) || kinds.contains(Kind.FRACTION));
    return numeric ? numberType() : Types.StringType.get();
  }

  private Type numberType() {
    boolean integers = kinds.size() == 1 && kinds.contains(Kind.INTEGER);
    if (integers && fitsLong) {
      return Types.LongType.get();
    } else if (!integers && fitsDouble) {
      return Types.DoubleType.get();
    }
    return fitsDecimal && integerDigits + fractionDigits <= DECIMAL_DIGITS
        ? Types.DecimalType.of(DECIMAL_DIGITS, fractionDigits)
        : Types.StringType.get();
  }
}
