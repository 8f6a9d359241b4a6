package io.docberg.layout.typed.infer;

import io.docberg.records.columnar.ColumnarFile;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Notes the types that a Parquet or ORC file declares in an {@link InferredType}. */
final class ColumnarSurvey {
  private ColumnarSurvey() {}

  static void add(DataType type, InferredType inferred) {
    if (inferred.isSettled() || type instanceof NullType) {
      return;
    }
    if (type instanceof StructType struct) {
      inferred.addObject(true);
      for (StructField field : struct.fields()) {
        addField(field, inferred.member(field.name()));
      }
    } else if (type instanceof ArrayType array) {
      add(array.elementType(), inferred.elements());
    } else if (!(type instanceof MapType map)) {
      inferred.scalars().declare(SparkSchemaUtil.convert(type));
    } else if (!inferred.isStoredStruct()) {
      add(map.keyType(), inferred.keys());
      add(map.valueType(), inferred.values());
    }
  }

  private static void addField(StructField field, InferredType inferred) {
    if (field.metadata().contains(ColumnarFile.NANOSECONDS_IN_UTC)) {
      boolean utc = field.metadata().getBoolean(ColumnarFile.NANOSECONDS_IN_UTC);
      inferred
          .scalars()
          .declare(utc ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone());
    } else {
      add(field.dataType(), inferred);
    }
  }
}
