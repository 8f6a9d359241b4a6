package io.docberg.table.io;

import static org.apache.iceberg.TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX;
import static org.apache.iceberg.TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;

/**
 * A table's Parquet properties, where a {@link WideParquetFile} can honour them all.
 *
 * @param wide the position of the text column that has neither statistics nor a dictionary
 * @param rowGroupBytes before compression
 * @param level zstd's
 */
record ParquetSettings(int wide, long rowGroupBytes, int level, ParquetProperties columns) {
  private static final Set<String> HONOURED =
      Set.of(
          TableProperties.PARQUET_COMPRESSION,
          TableProperties.PARQUET_COMPRESSION_LEVEL,
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
          TableProperties.PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED,
          TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
          TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT,
          TableProperties.PARQUET_PAGE_SIZE_BYTES);

  /** Nothing for files that Iceberg's own writer is to write. */
  static Optional<ParquetSettings> of(DataFileFactory files) {
    Map<String, String> table = files.writerProperties();
    Schema schema = files.schema();
    boolean fits =
        files.format() == FileFormat.PARQUET
            && files.table().encryption() instanceof PlaintextEncryptionManager
            && schema.columns().stream().allMatch(ParquetSettings::isPlain)
            && "zstd".equalsIgnoreCase(table.get(TableProperties.PARQUET_COMPRESSION))
            && table.containsKey(TableProperties.PARQUET_COMPRESSION_LEVEL)
            && Boolean.parseBoolean(
                table.get(TableProperties.PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED))
            && table.keySet().stream().allMatch(ParquetSettings::isHonoured);
    return schema.columns().stream()
        .filter(
            column -> fits && column.isOptional() && column.type().equals(Types.StringType.get()))
        .filter(column -> !has(table, PARQUET_COLUMN_STATS_ENABLED_PREFIX, column))
        .filter(column -> !has(table, PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX, column))
        .findFirst()
        .map(
            wide ->
                new ParquetSettings(
                    schema.columns().indexOf(wide),
                    PropertyUtil.propertyAsLong(
                        table,
                        TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                        TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT),
                    Integer.parseInt(table.get(TableProperties.PARQUET_COMPRESSION_LEVEL)),
                    forColumns(schema, table)));
  }

  /** Whether the column is one column of Parquet's, under the same name. */
  private static boolean isPlain(Types.NestedField column) {
    return column.type().isPrimitiveType()
        && column.type().typeId() != Type.TypeID.UNKNOWN
        && column.name().equals(AvroSchemaUtil.makeCompatibleName(column.name()));
  }

  private static boolean isHonoured(String key) {
    return !(key.startsWith("write.parquet.") || key.startsWith("parquet."))
        || HONOURED.contains(key)
        || key.startsWith(PARQUET_COLUMN_STATS_ENABLED_PREFIX)
        || key.startsWith(PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX);
  }

  private static boolean has(Map<String, String> table, String prefix, Types.NestedField column) {
    return PropertyUtil.propertyAsBoolean(table, prefix + column.name(), true);
  }

  private static ParquetProperties forColumns(Schema schema, Map<String, String> table) {
    ParquetProperties.Builder columns =
        ParquetProperties.builder()
            .withPageSize(
                PropertyUtil.propertyAsInt(
                    table,
                    TableProperties.PARQUET_PAGE_SIZE_BYTES,
                    TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT))
            .withDictionaryPageSize(TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT)
            .withMinRowCountForPageSizeCheck(
                PropertyUtil.propertyAsInt(
                    table, TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, 1))
            .withMaxRowCountForPageSizeCheck(
                PropertyUtil.propertyAsInt(
                    table,
                    TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT,
                    TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT_DEFAULT));
    for (Types.NestedField column : schema.columns()) {
      columns
          .withStatisticsEnabled(
              column.name(), has(table, PARQUET_COLUMN_STATS_ENABLED_PREFIX, column))
          .withDictionaryEncoding(
              column.name(), has(table, PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX, column));
    }
    return columns.build();
  }
}
