package io.docberg.layout.typed.convert;

import static io.docberg.error.Message.option;

import io.docberg.error.Message;
import io.docberg.text.Notation;
import io.docberg.text.NumberText;
import io.docberg.text.TimeText;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns text into Spark's internal value of one column type, exactly or not at all. */
public final class TextParser {
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final Type type;
  private final Type.TypeID kind;
  private final Notation notation;
  private final NumberText number = new NumberText();
  private final TimeText time;
  private @Nullable JsonInText nested;

  public TextParser(Type type, Notation notation) {
    this.type = type;
    this.kind = type.typeId();
    this.notation = notation;
    this.time = new TimeText(notation);
  }

  /**
   * The value of some UTF-8 text; a string shares the array. In CSV, blanks are null to any column
   * but a string or binary one.
   *
   * @throws Misfit if the column cannot hold it
   */
  @Nullable Object parse(byte[] text, int from, int to) {
    if (kind == Type.TypeID.STRING) {
      return UTF8String.fromBytes(text, from, to - from);
    }
    int start = notation.csv() ? Notation.skipPadding(text, from, to) : from;
    int end = notation.csv() ? Notation.dropPadding(text, start, to) : to;
    if (start == end && notation.csv() && kind != Type.TypeID.BINARY) {
      return null;
    }
    if (type.isNestedType() || kind == Type.TypeID.VARIANT) {
      if (nested == null) {
        nested = new JsonInText(type);
      }
      return nested.parse(text, start, end);
    }
    Object value = scalar(text, start, end);
    if (value == null) {
      throw Misfit.of(text, start, end, type, remedy(text, start, end));
    }
    return value;
  }

  /** The same for a type that is not nested, with null where the column cannot hold the value. */
  public @Nullable Object scalar(byte[] text, int from, int to) {
    return switch (kind) {
      case STRING -> UTF8String.fromBytes(text, from, to - from);
      case BOOLEAN -> truth(string(text, from, to));
      case INTEGER, LONG, DECIMAL -> notation.scan(number, text, from, to) ? exactNumber() : null;
      case DOUBLE ->
          notation.scan(number, text, from, to)
              ? number.toDouble()
              : NumberText.nonFinite(text, from, to);
      case FLOAT ->
          notation.scan(number, text, from, to) ? number.toFloat() : nonFiniteFloat(text, from, to);
      case DATE -> time.scan(text, from, to) ? time.toDays() : null;
      case TIMESTAMP ->
          time.scan(text, from, to) && time.fitsMicroseconds() ? time.microseconds() : null;
      case UUID ->
          UUID.matcher(string(text, from, to)).matches()
              ? UTF8String.fromBytes(text, from, to - from).toLowerCase()
              : null;
      case BINARY, FIXED -> binary(Arrays.copyOfRange(text, from, to));
      default -> null;
    };
  }

  private @Nullable Object exactNumber() {
    if (type instanceof Types.DecimalType decimal) {
      return decimal(decimal.precision(), decimal.scale());
    }
    Long value = number.toLong();
    if (value == null || kind == Type.TypeID.LONG) {
      return value;
    }
    return value == value.intValue() ? Integer.valueOf(value.intValue()) : null;
  }

  private @Nullable Decimal decimal(int precision, int scale) {
    BigDecimal value = number.toDecimal(precision, scale);
    if (value == null) {
      return null;
    }
    // Spark keeps a decimal in a long, which is quicker, only if it is given one.
    return value.precision() <= NumberText.LONG_DIGITS
        ? Decimal.apply(value.scaleByPowerOfTen(scale).longValue(), precision, scale)
        : Decimal.apply(value, precision, scale);
  }

  private static @Nullable Float nonFiniteFloat(byte[] text, int from, int to) {
    Double value = NumberText.nonFinite(text, from, to);
    return value == null ? null : Float.valueOf(value.floatValue());
  }

  private @Nullable Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> Boolean.TRUE;
      case "false" -> Boolean.FALSE;
      case "t", "y", "yes", "1" -> notation.csv() ? Boolean.TRUE : null;
      case "f", "n", "no", "0" -> notation.csv() ? Boolean.FALSE : null;
      default -> null;
    };
  }

  private byte @Nullable [] binary(byte[] base64) {
    try {
      byte[] bytes = Base64.getDecoder().decode(base64);
      return type instanceof Types.FixedType fixed && fixed.length() != bytes.length ? null : bytes;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private Message remedy(byte[] text, int from, int to) {
    String value = string(text, from, to);
    return switch (kind) {
      case INTEGER, LONG, DECIMAL, FLOAT, DOUBLE ->
          notation.commaRemedy(value).orElse(Message.EMPTY);
      case DATE, TIMESTAMP -> {
        if (time.scan(text, from, to) && time.isInStoredYears()) {
          yield Message.of(
              kind == Type.TypeID.DATE ? "it has a time of day" : "it is finer than microseconds");
        }
        yield notation.csv()
            ? notation
                .dateRemedy(value)
                .orElse(Message.of("give its pattern with %s", option("date-format")))
            : Message.of("write it in ISO 8601");
      }
      case BINARY, FIXED -> Message.of("write its bytes in base64");
      default -> Message.EMPTY;
    };
  }

  private static String string(byte[] text, int from, int to) {
    return new String(text, from, to - from, StandardCharsets.UTF_8);
  }
}
