package io.docberg.json.shape;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names and types that earlier runs gave, which a new plan keeps. Those that do not apply at
 * today's depth get no table or column, and no other path gets their names.
 */
public final class PreviousSchema {
  public static final PreviousSchema NONE = new PreviousSchema(Map.of(), List.of(), 0);

  private final Map<String, String> suffixes;
  private final Map<String, List<NamedColumn>> byTable;
  private final Map<String, List<NamedColumn>> applyingByPath;
  private final int maxDepth;

  /**
   * Of some tables and their columns.
   *
   * @param suffixes of the tables' names, by the path of their rows
   * @param columns each table's in its order
   */
  public PreviousSchema(Map<String, String> suffixes, List<NamedColumn> columns, int maxDepth) {
    this.suffixes = suffixes;
    this.byTable = columns.stream().collect(Collectors.groupingBy(NamedColumn::table));
    this.applyingByPath =
        columns.stream()
            .filter(column -> column.appliesAt(maxDepth))
            .collect(Collectors.groupingBy(NamedColumn::path));
    this.maxDepth = maxDepth;
  }

  /** The suffixes of the tables that a plan will have whatever the documents hold. */
  public List<String> applyingSuffixes() {
    return applyingTables().map(suffixes::get).toList();
  }

  /** A shape of no documents that has the known paths, from which every scan starts. */
  public Shape skeleton() {
    Shape root = new Shape();
    Stream.concat(applyingTables(), applyingByPath.keySet().stream()).forEach(root::know);
    return root;
  }

  /** Every table that has a name once the plan is carried out: its suffix by its path. */
  public Map<String, String> suffixesAfter(FlatPlan plan) {
    Map<String, String> all = new HashMap<>(suffixes);
    plan.tables().forEach(table -> all.put(table.path(), table.suffix()));
    return all;
  }

  /** Every column that has a name in a table once the plan is carried out. */
  public List<NamedColumn> columnsAfter(FlatTable table) {
    Map<String, NamedColumn> all = new LinkedHashMap<>();
    columnsOf(table.path()).stream()
        .filter(column -> column.kind().isPresent())
        .forEach(column -> all.put(column.name(), column));
    table.values().stream().map(NamedColumn::of).forEach(column -> all.put(column.name(), column));
    return List.copyOf(all.values());
  }

  Map<String, String> suffixes() {
    return suffixes;
  }

  List<NamedColumn> columnsOf(String table) {
    return byTable.getOrDefault(table, List.of());
  }

  /**
   * The columns of a path. One that does not tell its kind is taken for that of the values which
   * are there now and need a string.
   */
  Map<JsonType, NamedColumn> columnsAt(String path, Map<JsonType, ColumnType> seen) {
    List<NamedColumn> all = applyingByPath.getOrDefault(path, List.of());
    Map<JsonType, NamedColumn> columns = new EnumMap<>(JsonType.class);
    List<NamedColumn> ofUnknownKind = new ArrayList<>();
    for (NamedColumn column : all) {
      column
          .kind()
          .or(() -> column.equals(all.get(0)) ? Optional.empty() : column.kindByName())
          .ifPresentOrElse(kind -> columns.put(kind, column), () -> ofUnknownKind.add(column));
    }
    for (NamedColumn column : ofUnknownKind) {
      Stream<JsonType> likely =
          seen.keySet().stream()
              .filter(kind -> kind == JsonType.STRING || ColumnType.STRING.equals(seen.get(kind)));
      Stream.concat(likely, Stream.of(JsonType.STRING, JsonType.NUMBER))
          .filter(kind -> !columns.containsKey(kind))
          .findFirst()
          .ifPresent(kind -> columns.put(kind, column));
    }
    return columns;
  }

  private Stream<String> applyingTables() {
    return suffixes.keySet().stream().filter(path -> ShapePaths.steps(path).size() <= maxDepth);
  }
}
