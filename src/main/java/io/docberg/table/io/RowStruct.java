package io.docberg.table.io;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A Spark row as Iceberg's partitioning and delete filters read one: structs and primitives. */
public record RowStruct(Types.StructType type, InternalRow row) implements StructLike {
  @Override
  public int size() {
    return type.fields().size();
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> javaClass) {
    return row.isNullAt(position) ? null : javaClass.cast(value(position));
  }

  @Override
  public <T> void set(int position, T value) {
    throw new UnsupportedOperationException("Rows are read-only");
  }

  private Object value(int position) {
    Type field = type.fields().get(position).type();
    return switch (field.typeId()) {
      case BOOLEAN -> row.getBoolean(position);
      case INTEGER, DATE -> row.getInt(position);
      case LONG, TIME, TIMESTAMP -> row.getLong(position);
      case FLOAT -> row.getFloat(position);
      case DOUBLE -> row.getDouble(position);
      case STRING -> row.getUTF8String(position).toString();
      case UUID -> UUID.fromString(row.getUTF8String(position).toString());
      case BINARY, FIXED -> ByteBuffer.wrap(row.getBinary(position));
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) field;
        yield row.getDecimal(position, decimal.precision(), decimal.scale()).toJavaBigDecimal();
      }
      case STRUCT ->
          new RowStruct(
              field.asStructType(), row.getStruct(position, field.asStructType().fields().size()));
      default -> throw new UnsupportedOperationException("Cannot compare values of type " + field);
    };
  }
}
