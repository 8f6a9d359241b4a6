package io.docberg.json.shape;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.json.shape.FlatTable.RowKind;
import io.docberg.json.shape.FlatTable.RowOrigin;
import io.docberg.json.shape.FlatTable.ValueColumn;
import io.docberg.json.shape.Names.NameRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Divides a shape into tables and columns, and names those that have no name yet. */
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
      NameRequest request,
      RowOrigin origin,
      long rowCount,
      List<ColumnDraft> columns,
      List<String> incompatibleChanges) {}

  private record ColumnDraft(
      NameRequest request,
      Optional<String> name,
      String path,
      List<Key> keys,
      JsonType kind,
      ColumnType type,
      Shape shape) {}

  private final PreviousSchema previous;
  private final List<TableDraft> tables = new ArrayList<>();
  private int columnCount;
  private long cutBytes;

  FlatPlanner(PreviousSchema previous) {
    this.previous = previous;
  }

  FlatPlan plan(Shape root) {
    addTable(List.of(), new RowOrigin(RowKind.DOCUMENTS, 0, List.of(), "$"), root);
    Map<String, String> suffixes = suffixes();
    return new FlatPlan(
        tables.stream()
            .map(draft -> table(draft, Objects.requireNonNull(suffixes.get(draft.origin.path()))))
            .toList(),
        cutBytes);
  }

  /** By the tables' paths. */
  private Map<String, String> suffixes() {
    Map<String, String> suffixes = new HashMap<>(previous.suffixes());
    suffixes.put("$", "");
    List<NameRequest> requests =
        tables.stream()
            .map(TableDraft::request)
            .filter(request -> !suffixes.containsKey(request.identity()))
            .toList();
    Set<String> taken =
        suffixes.values().stream()
            .map(suffix -> suffix.replaceFirst("^__", ""))
            .collect(Collectors.toSet());
    Names.TABLES
        .assign(requests, taken)
        .forEach((request, name) -> suffixes.put(request.identity(), "__" + name));
    return suffixes;
  }

  private void addTable(List<String> words, RowOrigin origin, Shape rows) {
    if (tables.size() == MAX_TABLES) {
      throw tooLarge("over " + MAX_TABLES + " tables");
    }
    tables.add(
        new TableDraft(
            new NameRequest(words, origin.path()),
            origin,
            rows.count(),
            new ArrayList<>(),
            new ArrayList<>()));
    visit(tables.size() - 1, rows, List.of(), origin.path());
  }

  private void visit(int table, Shape shape, List<Key> keys, String path) {
    List<String> words = keys.isEmpty() ? List.of(VALUE) : keys.stream().map(Key::text).toList();
    shape.cutSizes.values().forEach(size -> addCutCell(size, path));
    addColumns(tables.get(table), shape, keys, words, path);
    SortedMap<Key, Shape> fields = shape.fields.sorted();
    fields.forEach((key, field) -> visit(table, field, plus(keys, key), path + key.step()));

    List<String> tableWords =
        Stream.concat(tables.get(table).request.words().stream(), words.stream()).toList();
    boolean hasArrays = shape.arrays > 0 || shape.elements != null;
    if (hasArrays) {
      RowOrigin origin = new RowOrigin(RowKind.ELEMENTS, table, keys, path + ShapePaths.ELEMENTS);
      addTable(tableWords, origin, Objects.requireNonNullElseGet(shape.elements, Shape::new));
    }
    if (shape.entries != null) {
      if (!shape.entries.known && !fields.isEmpty()) {
        tables
            .get(table)
            .incompatibleChanges
            .add(
                "%s now has over %d keys. Those that have columns keep them, and the others become rows of a table of their own"
                    .formatted(path, Shape.MAX_FIELDS));
      }
      RowOrigin origin = new RowOrigin(RowKind.ENTRIES, table, keys, path + ShapePaths.ENTRIES);
      addTable(hasArrays ? plus(tableWords, "map") : tableWords, origin, shape.entries);
    }
  }

  /** One for each kind of value that a path has or has had. */
  private void addColumns(
      TableDraft table, Shape shape, List<Key> keys, List<String> words, String path) {
    Map<JsonType, ColumnType> types = shape.types();
    Map<JsonType, NamedColumn> named = previous.columnsAt(path, types);
    if (shape.nulls > 0
        && shape.nulls == shape.count()
        && named.isEmpty()
        && !shape.hasKnownParts()) {
      types.put(JsonType.STRING, ColumnType.STRING);
    }
    named.forEach(
        (kind, column) -> {
          ColumnType type = shape.typeOf(kind, column.type());
          types.put(kind, type);
          if (!type.equals(column.type())) {
            table.incompatibleChanges.add(
                "the column %s widens from %s to %s, for new values at %s"
                    .formatted(column.name(), column.type().label(), type.label(), path));
          }
        });
    List<JsonType> kinds = List.copyOf(types.keySet());
    types.forEach(
        (kind, type) -> {
          boolean first = named.isEmpty() && kind == kinds.get(0);
          NameRequest request =
              new NameRequest(first ? words : plus(words, kind.label()), path + " " + kind.label());
          Optional<String> name = Optional.ofNullable(named.get(kind)).map(NamedColumn::name);
          addColumn(table, new ColumnDraft(request, name, path, keys, kind, type, shape));
        });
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

  /** The columns that a table had keep their order, and new ones follow. */
  private FlatTable table(TableDraft draft, String suffix) {
    Map<String, Integer> positions = new HashMap<>();
    previous
        .columnsOf(draft.origin.path())
        .forEach(column -> positions.put(column.name(), positions.size()));
    Set<String> reserved = new HashSet<>(RESERVED);
    reserved.addAll(positions.keySet());
    draft.origin.rows().generated().forEach(column -> reserved.add(column.name()));
    Map<NameRequest, String> names =
        Names.COLUMNS.assign(
            draft.columns.stream()
                .filter(column -> column.name.isEmpty())
                .map(ColumnDraft::request)
                .toList(),
            reserved);
    List<ValueColumn> values = new ArrayList<>();
    for (ColumnDraft column : draft.columns) {
      Shape shape = column.shape;
      String name = column.name.orElseGet(() -> Objects.requireNonNull(names.get(column.request)));
      values.add(
          new ValueColumn(
              new FlatColumn(name, column.type, column.path),
              column.keys,
              column.kind,
              shape.types().size() > 1 || shape.objects + shape.arrays > 0,
              column.kind == JsonType.JSON && shape.opaqueIsCut));
    }
    values.sort(
        Comparator.comparing(
            value -> positions.getOrDefault(value.column().name(), positions.size())));
    return new FlatTable(suffix, draft.origin, values, draft.rowCount, draft.incompatibleChanges);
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
