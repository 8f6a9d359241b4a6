package io.docberg.layout.registered;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.records.columnar.ParquetFooter;
import io.docberg.records.columnar.ValueText;
import io.docberg.source.SourceFile;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Refuses a Parquet file unless Iceberg will read each of its values as a table's column says. */
final class SchemaCheck {
  private final SourceFile file;
  private final Schema table;
  private final Set<Integer> present = new HashSet<>();
  private final Set<Integer> requiredButNullable = new HashSet<>();
  private final Set<Integer> milliseconds = new HashSet<>();

  /** Checks names, types and field ids. Columns in {@code supplied} may be absent from the file. */
  SchemaCheck(SourceFile file, ParquetFooter footer, Schema table, Set<Integer> supplied) {
    this.file = file;
    this.table = table;
    MessageType stored = footer.metadata().getFileMetaData().getSchema();
    checkStorage(stored, "", stored.getFields().stream().anyMatch(field -> field.getId() != null));
    checkStruct(footer.sparkSchema(), table.asStruct(), "", supplied);
  }

  /** Whether the file has the column. */
  boolean has(int fieldId) {
    return present.contains(fieldId);
  }

  /** The timestamp columns whose bounds, in the footer, are not in Iceberg's microseconds. */
  Set<Integer> millisecondColumns() {
    return milliseconds;
  }

  /** Refuses the file unless its footer shows that required columns hold no null. */
  void checkNulls(Map<Integer, Long> nullCounts) {
    for (int id : requiredButNullable) {
      if (nullCounts.getOrDefault(id, -1L) != 0) {
        throw unfit(
            file,
            "column %s is required, and the file does not show that it has no null",
            table.findColumnName(id));
      }
    }
  }

  private void checkStruct(
      StructType source, Types.StructType wanted, String prefix, Set<Integer> supplied) {
    for (StructField member : source.fields()) {
      Types.NestedField field = wanted.field(member.name());
      if (field == null) {
        boolean otherCase = wanted.caseInsensitiveField(member.name()) != null;
        throw unfit(
            file,
            otherCase
                ? "the table spells column %s in another letter case"
                : "the table has no column %s",
            prefix + member.name());
      }
      check(member.dataType(), member.nullable(), field, prefix + member.name());
    }
    for (Types.NestedField field : wanted.fields()) {
      if (field.isRequired() && !has(field.fieldId()) && !supplied.contains(field.fieldId())) {
        throw unfit(file, "it lacks the required column " + prefix + field.name());
      }
    }
  }

  private void check(DataType source, boolean nullable, Types.NestedField field, String path) {
    present.add(field.fieldId());
    if (nullable && field.isRequired()) {
      requiredButNullable.add(field.fieldId());
    }
    Type wanted = field.type();
    if (source instanceof StructType struct && wanted.isStructType()) {
      checkStruct(struct, wanted.asStructType(), path + ".", Set.of());
    } else if (source instanceof ArrayType array && wanted instanceof Types.ListType list) {
      check(array.elementType(), array.containsNull(), list.field(list.elementId()), path + "[]");
    } else if (source instanceof MapType from && wanted instanceof Types.MapType to) {
      check(from.keyType(), false, to.field(to.keyId()), path + ".key");
      check(from.valueType(), from.valueContainsNull(), to.field(to.valueId()), path + ".value");
    } else if (!ValueText.supports(source) || !isReadAs(SparkSchemaUtil.convert(source), wanted)) {
      throw unfit(
          file,
          "column %s is %s in the file and %s in the table",
          path,
          source.simpleString(),
          SparkSchemaUtil.convert(wanted).simpleString());
    }
  }

  private static boolean isReadAs(Type source, Type wanted) {
    return source.equals(wanted)
        || (wanted.isPrimitiveType()
            && TypeUtil.isPromotionAllowed(source, wanted.asPrimitiveType()));
  }

  /** What Spark's view of the schema hides. Iceberg goes by field ids wherever a file has them. */
  private void checkStorage(GroupType group, String prefix, boolean hasIds) {
    for (org.apache.parquet.schema.Type stored : group.getFields()) {
      if (!stored.isPrimitive() && stored.isRepetition(Repetition.REPEATED)) {
        checkStorage(stored.asGroupType(), prefix, hasIds);
        continue;
      }
      boolean element =
          group.isRepetition(Repetition.REPEATED)
              && group.getFieldCount() == 1
              && !prefix.isEmpty();
      String path = prefix + (element ? "element" : stored.getName());
      Types.NestedField field = table.findField(path);
      if (field == null) {
        continue;
      }
      if (hasIds && (stored.getId() == null || stored.getId().intValue() != field.fieldId())) {
        throw unfit(file, "it has the field ids of another table, as column " + path + " shows");
      }
      if (stored.isPrimitive()) {
        checkAnnotation(stored.getLogicalTypeAnnotation(), field, path);
      } else {
        checkStorage(stored.asGroupType(), path + ".", hasIds);
      }
    }
  }

  private void checkAnnotation(
      @Nullable LogicalTypeAnnotation annotation, Types.NestedField field, String path) {
    TimeUnit unit =
        annotation instanceof TimestampLogicalTypeAnnotation time
            ? time.getUnit()
            : TimeUnit.MICROS;
    if (unit == TimeUnit.MILLIS) {
      milliseconds.add(field.fieldId());
    } else if (unit == TimeUnit.NANOS) {
      throw unfit(file, "column " + path + " counts nanoseconds");
    } else if (annotation instanceof IntLogicalTypeAnnotation integer
        && !integer.isSigned()
        && integer.getBitWidth() >= Integer.SIZE) {
      throw unfit(file, "column " + path + " is unsigned");
    }
  }

  /** The failure for a file that the table could not read rightly as it stands. */
  static DocbergException unfit(SourceFile file, String format, Object... arguments) {
    return DocbergException.data(
        "Cannot register %s: %s. Use load, which rewrites the rows.",
        file.displayName(), Message.of(format, arguments));
  }
}
