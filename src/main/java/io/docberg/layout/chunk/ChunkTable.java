package io.docberg.layout.chunk;

import static org.apache.iceberg.types.Types.NestedField.optional;

import io.docberg.json.chunk.Chunk;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.rules.StoredKeys;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** The columns of a chunk table, and chunks as its rows. */
public final class ChunkTable {
  public static final Schema SCHEMA =
      new Schema(
          optional(1, "parent_id", Types.StringType.get()),
          optional(2, "chunk_index", Types.IntegerType.get()),
          optional(3, "is_last", Types.BooleanType.get()),
          optional(4, "start_path", Types.StringType.get()),
          optional(5, "continues_string", Types.BooleanType.get()),
          optional(6, "source_file", Types.StringType.get()),
          optional(7, "doc", Types.StringType.get()));

  private ChunkTable() {}

  public static TableDefinition definition() {
    return TableDefinition.withWideColumn(SCHEMA, "doc", 2)
        .with(StoredKeys.CHUNKS_VERSION, "1")
        // Spark's default of 5,000 rows a batch would be 80 GB of chunks.
        .with(TableProperties.PARQUET_BATCH_SIZE, "4");
  }

  /** Whether a table has exactly these columns, in this order. */
  public static boolean fits(Table table) {
    return namesAndTypes(table.schema()).equals(namesAndTypes(SCHEMA));
  }

  static InternalRow row(Chunk chunk) {
    return new GenericInternalRow(
        new Object[] {
          UTF8String.fromString(chunk.parentId()),
          chunk.index(),
          chunk.isLast(),
          UTF8String.fromString(chunk.startPath()),
          chunk.continuesString(),
          UTF8String.fromString(chunk.sourceFile()),
          UTF8String.fromBytes(chunk.doc())
        });
  }

  public static Chunk chunk(InternalRow row) {
    for (int column = 0; column < SCHEMA.columns().size(); column++) {
      if (row.isNullAt(column)) {
        throw Chunk.damaged(
            String.valueOf(row.getUTF8String(0)),
            "a chunk's " + SCHEMA.columns().get(column).name() + " is null");
      }
    }
    return new Chunk(
        row.getString(0),
        row.getInt(1),
        row.getBoolean(2),
        row.getString(3),
        row.getBoolean(4),
        row.getString(5),
        row.getUTF8String(6).getBytes());
  }

  private static List<String> namesAndTypes(Schema schema) {
    return schema.columns().stream().map(column -> column.name() + " " + column.type()).toList();
  }
}
