package io.docberg.records.columnar;

import io.docberg.spark.version.VariantValues;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Spark's internal values as text that loses nothing and is the same in every zone and locale. */
public final class ValueText {
  private ValueText() {}

  /** Whether values of the type have a text. Intervals, for one, do not. */
  public static boolean supports(DataType type) {
    return !type.existsRecursively(
        part ->
            !(isNested(part)
                || part instanceof NumericType
                || part instanceof StringType
                || part instanceof BooleanType
                || part instanceof BinaryType
                || part instanceof DateType
                || part instanceof TimestampType
                || part instanceof TimestampNTZType
                || part instanceof NullType));
  }

  /** Whether the text of the type's values is JSON. */
  public static boolean isNested(DataType type) {
    return type instanceof StructType
        || type instanceof ArrayType
        || type instanceof MapType
        || VariantValues.isType(type);
  }

  /** Dates and times are ISO text, binary is base64, and nested values are JSON. */
  public static String of(Object value, DataType type) {
    if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().toPlainString();
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (type instanceof DateType) {
      return LocalDate.ofEpochDay((Integer) value).toString();
    } else if (type instanceof TimestampType) {
      return DateTimeUtils.microsToInstant((Long) value).toString();
    } else if (type instanceof TimestampNTZType) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
          DateTimeUtils.microsToLocalDateTime((Long) value));
    }
    return isNested(type)
        ? new String(ValueJson.bytes(value, type), StandardCharsets.UTF_8)
        : value.toString();
  }

  /** The ISO text of an instant or a local time that counts nanoseconds since 1970. */
  public static String ofNanoseconds(long nanoseconds, boolean utc) {
    Instant instant = Instant.EPOCH.plusNanos(nanoseconds);
    return utc
        ? instant.toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC));
  }
}
