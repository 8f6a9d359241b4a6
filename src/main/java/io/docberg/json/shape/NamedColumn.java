package io.docberg.json.shape;

import io.docberg.json.shape.FlatTable.ValueColumn;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * A column that an earlier run made.
 *
 * @param kind absent for a string column of the first release, which did not note what it holds
 */
public record NamedColumn(String name, String path, Optional<JsonType> kind, ColumnType type) {
  static NamedColumn of(ValueColumn value) {
    FlatColumn column = value.column();
    return new NamedColumn(
        column.name(), column.comment(), Optional.of(value.kind()), column.type());
  }

  /** The column that a {@link #note} tells of. */
  public static NamedColumn parse(String name, String note) {
    String[] words = note.split(" ", 3);
    return new NamedColumn(
        name,
        ShapePaths.checked(words[2]),
        Optional.of(JsonType.valueOf(words[0].toUpperCase(Locale.ROOT))),
        ColumnType.parse(words[1]));
  }

  /** A column of the first release, if its comment is still a path. */
  public static Optional<NamedColumn> unnoted(String name, String comment, ColumnType type) {
    Optional<JsonType> kind =
        switch (type.base()) {
          case BIGINT, DECIMAL -> Optional.of(JsonType.NUMBER);
          case BOOLEAN -> Optional.of(JsonType.BOOLEAN);
          case TIMESTAMP -> Optional.of(JsonType.STRING);
          case STRING -> Optional.empty();
        };
    return Optional.of(comment)
        .filter(ShapePaths::isPath)
        .map(path -> new NamedColumn(name, path, kind, type));
  }

  /** Such as {@code number decimal(18,2) $.items[*].price}. */
  public String note() {
    return String.join(" ", kind.orElseThrow().label(), type.label(), path);
  }

  /** The path of its table's rows. */
  public String table() {
    return ShapePaths.table(path);
  }

  /** Whether a run that looks so deep can have values for it. */
  boolean appliesAt(int maxDepth) {
    int depth = ShapePaths.steps(path).size();
    return kind.equals(Optional.of(JsonType.JSON)) ? depth == maxDepth : depth <= maxDepth;
  }

  /** The kind that ends its name, as it does for all but the first column of a path. */
  Optional<JsonType> kindByName() {
    return Arrays.stream(JsonType.values())
        .filter(one -> name.matches(".*__" + one.label() + "(_\\p{XDigit}+)?"))
        .findFirst();
  }
}
