package io.docberg.json.shape;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.json.shape.FlatTable.RowKind;
import io.docberg.json.shape.FlatTable.RowOrigin;
import io.docberg.json.shape.Names.Wish;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Divides a shape into tables and columns, and names them. */
final class FlatPlanner {
  static final int MAX_TABLES = 500;
  static final int MAX_COLUMNS_IN_TABLE = 2_000;
  static final int MAX_COLUMNS = 10_000;

  /** A cell is held in memory several times over on its way into a file. */
  static final int MAX_CELL_BYTES = 256 << 20;

  /** The name of a value that has no key of its own, such as an array's element. */
  private static final String VALUE = "value";

  /** Our generated columns, and the metadata columns that Iceberg adds to every table. */
  private static final Set<String> RESERVED =
      Set.of(
          "_doc_id",
          "_row_id",
          "_parent_row_id",
          "_index",
          SqlDialect.CHUNK_ORDER,
          "_file",
          "_pos",
          "_deleted",
          "_spec_id",
          "_partition",
          "_last_updated_sequence_number");

  private record TableDraft(
      Wish wish, RowOrigin origin, long rowCount, List<ColumnDraft> columns) {}

  private record ColumnDraft(
      Wish wish, String path, List<Key> keys, JsonType kind, ColumnType type, Shape shape) {}

  private final List<TableDraft> tables = new ArrayList<>();
  private int columnCount;
  private long cutBytes;

  FlatPlan plan(Shape root) {
    addTable(List.of(), new RowOrigin(RowKind.DOCUMENTS, 0, List.of(), "$"), root);
    Map<Wish, String> names =
        Names.TABLES.grant(tables.stream().skip(1).map(TableDraft::wish).toList(), Set.of());
    return new FlatPlan(tables.stream().map(draft -> table(draft, names)).toList(), cutBytes);
  }

  private void addTable(List<String> words, RowOrigin origin, Shape rows) {
    if (tables.size() == MAX_TABLES) {
      throw tooLarge("over " + MAX_TABLES + " tables");
    }
    tables.add(
        new TableDraft(new Wish(words, origin.path()), origin, rows.count(), new ArrayList<>()));
    visit(tables.size() - 1, rows, List.of(), origin.path());
  }

  private void visit(int table, Shape shape, List<Key> keys, String path) {
    List<String> words = keys.isEmpty() ? List.of(VALUE) : keys.stream().map(Key::text).toList();
    shape.cutSizes.values().forEach(size -> addCutCell(size, path));
    Map<JsonType, ColumnType> types = shape.types();
    if (shape.nulls > 0 && shape.nulls == shape.count()) {
      types.put(JsonType.STRING, ColumnType.STRING);
    }
    List<JsonType> kinds = List.copyOf(types.keySet());
    types.forEach(
        (kind, type) -> {
          List<String> own = kind == kinds.get(0) ? words : plus(words, kind.label());
          Wish wish = new Wish(own, path + " " + kind.label());
          addColumn(tables.get(table), new ColumnDraft(wish, path, keys, kind, type, shape));
        });
    shape.fields().forEach((key, field) -> visit(table, field, plus(keys, key), path + key.step()));

    List<String> tableWords =
        Stream.concat(tables.get(table).wish.words().stream(), words.stream()).toList();
    if (shape.arrays > 0) {
      RowOrigin origin = new RowOrigin(RowKind.ELEMENTS, table, keys, path + "[*]");
      addTable(tableWords, origin, Objects.requireNonNullElseGet(shape.elements, Shape::new));
    }
    if (shape.entries != null) {
      RowOrigin origin = new RowOrigin(RowKind.ENTRIES, table, keys, path + ".*");
      addTable(shape.arrays > 0 ? plus(tableWords, "map") : tableWords, origin, shape.entries);
    }
  }

  private void addColumn(TableDraft table, ColumnDraft column) {
    if (table.columns.size() == MAX_COLUMNS_IN_TABLE) {
      throw tooLarge("over " + MAX_COLUMNS_IN_TABLE + " columns for " + table.origin.path());
    }
    if (++columnCount > MAX_COLUMNS) {
      throw tooLarge("over " + MAX_COLUMNS + " columns in all");
    }
    table.columns.add(column);
  }

  private void addCutCell(long size, String path) {
    if (size > MAX_CELL_BYTES) {
      throw DocbergException.data(
          "Cannot flatten: a value at %s would be one cell of over %d MiB. If it is an object or"
              + " an array, raise %s.",
          path, MAX_CELL_BYTES >> 20, option("max-depth"));
    }
    cutBytes += size;
  }

  private static FlatTable table(TableDraft draft, Map<Wish, String> tableNames) {
    String suffix =
        draft.origin.rows() == RowKind.DOCUMENTS ? "" : "__" + tableNames.get(draft.wish);
    Set<String> reserved = new HashSet<>(RESERVED);
    draft.origin.rows().generated().forEach(column -> reserved.add(column.name()));
    Map<Wish, String> names =
        Names.COLUMNS.grant(draft.columns.stream().map(ColumnDraft::wish).toList(), reserved);
    List<ValueColumn> values = new ArrayList<>();
    for (ColumnDraft column : draft.columns) {
      Shape shape = column.shape;
      values.add(
          new ValueColumn(
              new FlatColumn(
                  Objects.requireNonNull(names.get(column.wish)), column.type, column.path),
              column.keys,
              column.kind,
              shape.types().size() > 1 || shape.objects + shape.arrays > 0,
              column.kind == JsonType.JSON && shape.opaqueIsCut));
    }
    return new FlatTable(suffix, draft.origin, values, draft.rowCount);
  }

  private static DocbergException tooLarge(String need) {
    return DocbergException.data(
        "Cannot flatten: the documents need %s. Lower %s, so that deeper values stay JSON columns.",
        need, option("max-depth"));
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
