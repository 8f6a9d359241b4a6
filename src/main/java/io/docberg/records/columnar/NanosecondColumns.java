package io.docberg.records.columnar;

import io.docberg.error.DocbergException;
import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Presents a Parquet file's nanosecond timestamps, which pandas writes by default and Spark reads
 * as bare numbers, as ISO text with every digit.
 */
final class NanosecondColumns {
  private final Map<Integer, Boolean> inUtc = new HashMap<>();
  private final StructField[] fields;

  NanosecondColumns(ParquetFooter footer, StructType stored) {
    fields = stored.fields().clone();
    for (ColumnDescriptor column : footer.metadata().getFileMetaData().getSchema().getColumns()) {
      if (column.getPrimitiveType().getLogicalTypeAnnotation()
              instanceof TimestampLogicalTypeAnnotation timestamp
          && timestamp.getUnit() == TimeUnit.NANOS) {
        String name = String.join(".", column.getPath());
        if (column.getPath().length > 1 || column.getMaxRepetitionLevel() > 0) {
          throw DocbergException.data(
              "Cannot read %s: the nested column %s counts nanoseconds. Write it in microseconds."
                  .formatted(footer.name(), name));
        }
        int index = stored.fieldIndex(name);
        boolean utc = timestamp.isAdjustedToUTC();
        inUtc.put(index, utc);
        MetadataBuilder mark =
            new MetadataBuilder().putBoolean(ColumnarFile.NANOSECONDS_IN_UTC, utc);
        fields[index] = new StructField(name, DataTypes.StringType, true, mark.build());
      }
    }
  }

  StructType schema() {
    return new StructType(fields);
  }

  InternalRow asText(InternalRow stored) {
    if (inUtc.isEmpty()) {
      return stored;
    }
    Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      if (!stored.isNullAt(i)) {
        Boolean utc = inUtc.get(i);
        values[i] =
            utc == null
                ? stored.get(i, fields[i].dataType())
                : UTF8String.fromString(ValueText.ofNanoseconds(stored.getLong(i), utc));
      }
    }
    return new GenericInternalRow(values);
  }
}
