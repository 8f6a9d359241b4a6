package io.docberg.layout.registered;

import io.docberg.records.columnar.FolderValue;
import io.docberg.source.SourceFile;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Finds the one partition that holds all rows of a file: from the bounds in its footer, or for a
 * column that the file leaves out, from its folder's name.
 */
final class FilePartition {
  private final SourceFile file;
  private final PartitionSpec spec;
  private final Map<Integer, FolderValue> folders = new HashMap<>();

  FilePartition(SourceFile file, PartitionSpec spec) {
    this.file = file;
    this.spec = spec;
    for (FolderValue folder : FolderValue.of(file)) {
      Types.NestedField column = spec.schema().asStruct().caseInsensitiveField(folder.column());
      if (column != null) {
        folders.put(column.fieldId(), folder);
      }
    }
  }

  /** The ids of the table's columns that the file's folders have a value for. */
  Set<Integer> folderColumns() {
    return folders.keySet();
  }

  /**
   * Iceberg fills a column that the file lacks only from a partition of the column's own values.
   */
  void checkFolders(SchemaCheck columns) {
    folders.forEach(
        (id, folder) -> {
          if (!columns.has(id) && !spec.identitySourceIds().contains(id)) {
            throw SchemaCheck.unfit(
                file,
                "column %s is only in its folder's name, and the table is not partitioned by it",
                folder.column());
          }
        });
  }

  /** The partition, given metrics with whole bounds. */
  StructLike find(SchemaCheck columns, Metrics metrics) {
    PartitionData partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      if (!field.transform().isVoid()) {
        Type type = spec.schema().findType(field.sourceId());
        partition.set(
            i,
            columns.has(field.sourceId())
                ? fromBounds(field, type, metrics)
                : fromFolder(field, type));
      }
    }
    return partition;
  }

  private @Nullable Object fromFolder(PartitionField field, Type type) {
    FolderValue folder = folders.get(field.sourceId());
    if (folder == null) {
      return null;
    }
    try {
      Object value =
          folder.value().map(text -> Conversions.fromPartitionString(type, text)).orElse(null);
      if (value == null && spec.schema().findField(field.sourceId()).isRequired()) {
        throw SchemaCheck.unfit(
            file, "its folder's name gives null for the required column " + folder.column());
      }
      return transform(field, type).apply(value);
    } catch (IllegalArgumentException | UnsupportedOperationException | DateTimeException e) {
      throw SchemaCheck.unfit(
          file, "its folder's name gives no %s for column %s", type, folder.column());
    }
  }

  private @Nullable Object fromBounds(PartitionField field, Type type, Metrics metrics) {
    long nulls = metrics.nullValueCounts().getOrDefault(field.sourceId(), -1L);
    if (nulls == metrics.recordCount()) {
      return null;
    }
    ByteBuffer lower = metrics.lowerBounds().get(field.sourceId());
    ByteBuffer upper = metrics.upperBounds().get(field.sourceId());
    // Bounds leave NaN out, so they prove nothing about floating-point columns.
    boolean floating = type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
    if (nulls == 0 && lower != null && upper != null && !floating) {
      Object first = transform(field, type).apply(value(type, lower));
      Object last = transform(field, type).apply(value(type, upper));
      if (lower.equals(upper)
          || (field.transform().preservesOrder() && Objects.equals(first, last))) {
        return first;
      }
    }
    throw SchemaCheck.unfit(
        file,
        "the table is partitioned by %s, and the file's footer does not show that all its rows are in one partition",
        field.name());
  }

  private static Object value(Type type, ByteBuffer bound) {
    Object value = Conversions.fromByteBuffer(type, bound);
    return value instanceof CharSequence text ? text.toString() : value;
  }

  @SuppressWarnings("unchecked")
  private static Function<@Nullable Object, @Nullable Object> transform(
      PartitionField field, Type type) {
    return ((Transform<Object, Object>) field.transform()).bind(type);
  }
}
