package io.docberg.table.commit;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/**
 * The table that a write needs.
 *
 * @param schema the columns of a new table; an existing one gains those that it lacks
 * @param spec the partitions of a new table
 * @param properties the properties of a new table
 * @param alteration what else the write's commit changes in the table, new or not
 */
public record TableDefinition(
    Schema schema, PartitionSpec spec, Map<String, String> properties, Consumer<Table> alteration) {
  public TableDefinition(Schema schema, Map<String, String> properties) {
    this(schema, PartitionSpec.unpartitioned(), properties, table -> {});
  }

  /** Takes an existing table as it is. */
  public static TableDefinition of(Table table) {
    return new TableDefinition(table.schema(), Map.of());
  }

  /**
   * For a table with a text column whose values run to many megabytes. Dictionaries and statistics
   * would cost time and tell nothing, and a row group must fit the heap when it is unpacked.
   */
  public static TableDefinition withWideColumn(Schema schema, String column, int formatVersion) {
    return new TableDefinition(
        schema,
        Map.of(
            TableProperties.FORMAT_VERSION,
            Integer.toString(formatVersion),
            TableProperties.PARQUET_COMPRESSION,
            "zstd",
            TableProperties.PARQUET_COMPRESSION_LEVEL,
            "1",
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
            Integer.toString(64 << 20),
            TableProperties.PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED,
            "true",
            TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
            "1",
            TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT,
            "4",
            TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + column,
            "false",
            TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX + column,
            "false",
            TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + column,
            "none"));
  }

  /** This definition with one more property. */
  public TableDefinition with(String key, String value) {
    return with(Map.of(key, value));
  }

  public TableDefinition with(Map<String, String> further) {
    Map<String, String> more = new HashMap<>(properties);
    more.putAll(further);
    return new TableDefinition(schema, spec, more, alteration);
  }

  public TableDefinition withSchema(Schema other) {
    return new TableDefinition(other, spec, properties, alteration);
  }

  public TableDefinition withSpec(PartitionSpec other) {
    return new TableDefinition(schema, other, properties, alteration);
  }

  public TableDefinition altering(Consumer<Table> further) {
    return new TableDefinition(schema, spec, properties, alteration.andThen(further));
  }

  /** For a table that takes values from another: if that is encrypted, this one has its key. */
  public TableDefinition encryptedLike(Table origin) {
    String key = origin.properties().get(TableProperties.ENCRYPTION_TABLE_KEY);
    return key == null
        ? this
        : with(TableProperties.ENCRYPTION_TABLE_KEY, key)
            .with(TableProperties.FORMAT_VERSION, "3")
            .altering(table -> WriteRules.requireEncrypted(table, origin));
  }
}
