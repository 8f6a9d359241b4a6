package io.docberg.table.merge;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The bounds of a merge's incoming keys, outside which no stored file or row group need be read.
 */
final class KeyRange {
  /**
   * Types whose values are equal keys only if they are equal in Iceberg's order. Timestamps are not
   * among them, as a registered file's statistics may count milliseconds.
   */
  private static final Set<Type.TypeID> ORDERED =
      Set.of(Type.TypeID.STRING, Type.TypeID.INTEGER, Type.TypeID.LONG, Type.TypeID.DATE);

  private KeyRange() {}

  /** A filter on those key columns that the stored table has and that every file has bounds for. */
  static Expression of(List<DataFile> incoming, List<String> keyColumns, Schema stored) {
    Expression range = Expressions.alwaysTrue();
    for (Types.NestedField key : stored.columns()) {
      if (keyColumns.contains(key.name())
          && ORDERED.contains(key.type().typeId())
          && key.initialDefault() == null) {
        Comparator<Object> order = Comparators.forType(key.type().asPrimitiveType());
        List<Object> lower = bounds(incoming, DataFile::lowerBounds, key);
        List<Object> upper = bounds(incoming, DataFile::upperBounds, key);
        if (lower.size() == incoming.size() && upper.size() == incoming.size()) {
          range =
              Expressions.and(
                  range,
                  Expressions.greaterThanOrEqual(key.name(), Collections.min(lower, order)),
                  Expressions.lessThanOrEqual(key.name(), Collections.max(upper, order)));
        }
      }
    }
    return range;
  }

  private static List<Object> bounds(
      List<DataFile> files,
      Function<DataFile, Map<Integer, ByteBuffer>> side,
      Types.NestedField key) {
    return files.stream()
        .flatMap(
            file ->
                Optional.ofNullable(side.apply(file)).map(all -> all.get(key.fieldId())).stream())
        .map(bytes -> Conversions.<Object>fromByteBuffer(key.type(), bytes))
        .map(bound -> bound instanceof CharSequence text ? text.toString() : bound)
        .toList();
  }
}
