package io.docberg.layout.typed.convert;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.jspecify.annotations.Nullable;

/** Builds one value of a map column. */
final class MapBuilder {
  private final Types.MapType type;
  private final Map<Object, @Nullable Object> entries = new LinkedHashMap<>();

  MapBuilder(Types.MapType type) {
    this.type = type;
  }

  void put(@Nullable Object key, @Nullable Object value) {
    if (key == null || (value == null && type.isValueRequired())) {
      throw Misfit.required();
    } else if (entries.containsKey(key)) {
      throw new Misfit("two of the map's keys are the same " + Misfit.describe(type.keyType()));
    }
    entries.put(key, value);
  }

  MapData finish() {
    return new ArrayBasedMapData(
        new GenericArrayData(entries.keySet().toArray()),
        new GenericArrayData(entries.values().toArray()));
  }
}
