package io.docberg.records.avro;

import io.docberg.error.DocbergException;
import io.docberg.records.columnar.ValueText;
import io.docberg.source.SourceFile;
import io.docberg.spark.version.MajorApi;
import io.docberg.text.ValueRange;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The Spark type of an Avro schema, and the way to turn its values into Spark's. What Spark has no
 * exact type for, such as a time of day or nanoseconds, becomes ISO text.
 */
record AvroValues(DataType type, Function<Object, @Nullable Object> converter) {
  private static final int DEEPEST = 100;

  @Nullable Object of(@Nullable Object value) {
    return value == null ? null : converter.apply(value);
  }

  static AvroValues ofRows(Schema schema, String file) {
    AvroValues values = new Mapper(file).map(schema);
    return schema.getType() == Schema.Type.RECORD
        ? values
        : new AvroValues(
            new StructType().add("value", values.type()),
            value -> new GenericInternalRow(new Object[] {values.of(value)}));
  }

  private static final class Mapper {
    private final String file;
    private final Deque<String> records = new ArrayDeque<>();

    Mapper(String file) {
      this.file = file;
    }

    AvroValues map(Schema schema) {
      return logical(schema.getLogicalType()).orElseGet(() -> plain(schema));
    }

    private AvroValues plain(Schema schema) {
      return switch (schema.getType()) {
        case NULL -> same(DataTypes.NullType);
        case BOOLEAN -> same(DataTypes.BooleanType);
        case INT -> same(DataTypes.IntegerType);
        case LONG -> same(DataTypes.LongType);
        case FLOAT -> same(DataTypes.FloatType);
        case DOUBLE -> same(DataTypes.DoubleType);
        case STRING, ENUM -> new AvroValues(DataTypes.StringType, this::text);
        case BYTES, FIXED -> new AvroValues(DataTypes.BinaryType, Mapper::bytes);
        case ARRAY -> array(map(schema.getElementType()));
        case MAP -> entries(map(schema.getValueType()));
        case RECORD -> struct(schema);
        case UNION -> union(schema);
      };
    }

    private static Optional<AvroValues> logical(@Nullable LogicalType logical) {
      if (logical instanceof LogicalTypes.Decimal decimal) {
        Function<Object, BigDecimal> number =
            value -> new BigDecimal(new BigInteger(bytes(value)), decimal.getScale());
        return Optional.of(
            decimal.getPrecision() > ValueRange.DECIMAL_DIGITS
                ? asText(value -> number.apply(value).toPlainString())
                : new AvroValues(
                    DataTypes.createDecimalType(decimal.getPrecision(), decimal.getScale()),
                    value ->
                        Decimal.apply(
                            number.apply(value), decimal.getPrecision(), decimal.getScale())));
      }
      Function<Object, @Nullable Object> fromMillis =
          value -> Math.multiplyExact((Long) value, 1000);
      return Optional.ofNullable(
          switch (logical == null ? "" : logical.getName()) {
            case "date" -> same(DataTypes.DateType);
            case "timestamp-millis" -> new AvroValues(DataTypes.TimestampType, fromMillis);
            case "timestamp-micros" -> same(DataTypes.TimestampType);
            case "local-timestamp-millis" -> new AvroValues(DataTypes.TimestampNTZType, fromMillis);
            case "local-timestamp-micros" -> same(DataTypes.TimestampNTZType);
            case "timestamp-nanos" -> asText(value -> ValueText.ofNanoseconds((Long) value, true));
            case "local-timestamp-nanos" ->
                asText(value -> ValueText.ofNanoseconds((Long) value, false));
            case "time-millis" -> timeOfDay(1_000_000);
            case "time-micros" -> timeOfDay(1000);
            default -> null;
          });
    }

    private static AvroValues timeOfDay(long nanosecondsInUnit) {
      return asText(
          value ->
              DateTimeFormatter.ISO_LOCAL_TIME.format(
                  LocalTime.ofNanoOfDay(((Number) value).longValue() * nanosecondsInUnit)));
    }

    private static AvroValues same(DataType type) {
      return new AvroValues(type, value -> value);
    }

    private static AvroValues asText(Function<Object, String> spelling) {
      return new AvroValues(
          DataTypes.StringType, value -> UTF8String.fromString(spelling.apply(value)));
    }

    private UTF8String text(Object value) {
      UTF8String text =
          value instanceof Utf8 utf8
              ? UTF8String.fromBytes(utf8.getBytes(), 0, utf8.getByteLength())
              : UTF8String.fromString(value.toString());
      if (!MajorApi.isUtf8(text)) {
        throw SourceFile.damaged(file, "one of its Avro strings is not UTF-8");
      }
      return text;
    }

    private static byte[] bytes(Object value) {
      return value instanceof GenericFixed fixed
          ? fixed.bytes()
          : ByteBuffers.toByteArray((ByteBuffer) value);
    }

    private static AvroValues array(AvroValues elements) {
      return new AvroValues(
          DataTypes.createArrayType(elements.type()),
          value ->
              new GenericArrayData(((Collection<?>) value).stream().map(elements::of).toArray()));
    }

    private AvroValues entries(AvroValues values) {
      return new AvroValues(
          DataTypes.createMapType(DataTypes.StringType, values.type()),
          value -> {
            Map<?, ?> map = (Map<?, ?>) value;
            return new ArrayBasedMapData(
                new GenericArrayData(map.keySet().stream().map(this::text).toArray()),
                new GenericArrayData(map.values().stream().map(values::of).toArray()));
          });
    }

    private AvroValues struct(Schema schema) {
      if (records.contains(schema.getFullName()) || records.size() > DEEPEST) {
        throw DocbergException.data(
            "Cannot read %s: its Avro record %s holds itself, or lies over %d levels deep, and no column can. Write the file as JSON."
                .formatted(file, schema.getName(), DEEPEST));
      }
      records.push(schema.getFullName());
      List<AvroValues> fields =
          schema.getFields().stream().map(field -> map(field.schema())).toList();
      records.pop();
      return new AvroValues(
          structOf(fields, index -> schema.getFields().get(index).name()),
          value -> {
            @Nullable Object[] row = new Object[fields.size()];
            Arrays.setAll(row, index -> fields.get(index).of(((IndexedRecord) value).get(index)));
            return new GenericInternalRow(row);
          });
    }

    /** Of several types besides null, a struct with a member for each, as Spark makes. */
    private AvroValues union(Schema schema) {
      List<Schema> branches =
          schema.getTypes().stream()
              .filter(branch -> branch.getType() != Schema.Type.NULL)
              .toList();
      List<AvroValues> members = branches.stream().map(this::map).toList();
      if (members.size() <= 1) {
        return members.isEmpty() ? same(DataTypes.NullType) : members.get(0);
      }
      Schema choice = Schema.createUnion(branches);
      return new AvroValues(
          structOf(members, index -> "member" + index),
          value -> {
            @Nullable Object[] row = new Object[members.size()];
            int index = GenericData.get().resolveUnion(choice, value);
            row[index] = members.get(index).of(value);
            return new GenericInternalRow(row);
          });
    }

    private static StructType structOf(List<AvroValues> members, IntFunction<String> names) {
      return DataTypes.createStructType(
          IntStream.range(0, members.size())
              .mapToObj(
                  index ->
                      DataTypes.createStructField(
                          names.apply(index), members.get(index).type(), true))
              .toList());
    }
  }
}
