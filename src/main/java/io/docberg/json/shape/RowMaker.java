package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.JsonText;
import io.docberg.json.chunk.Portion;
import io.docberg.json.shape.FlatTable.RowKind;
import io.docberg.text.NumberText;
import io.docberg.text.TimeText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Makes the rows of all the tables of a plan in one pass over documents and chunks. */
public final class RowMaker {

  /** Takes rows, whose cells are as {@link ColumnType.Base} tells and are the sink's to keep. */
  public interface RowTaker {
    void row(int table, @Nullable Object[] cells) throws IOException;
  }

  /** What becomes of the values at one path. */
  private static final class Route {
    final KeyMap<Route> fields = new KeyMap<>();
    final Map<JsonType, Cell> cells = new EnumMap<>(JsonType.class);
    @Nullable TableRoute elements;
    @Nullable TableRoute entries;

    Route descend(List<Key> keys) {
      Route route = this;
      for (Key key : keys) {
        route = route.fields.obtain(key, Route::new);
      }
      return route;
    }
  }

  private record Cell(int position, ColumnType type) {}

  private record TableRoute(int table, int width, Route route) {}

  private static final int DOC_ID = 0;
  private static final int ROW_ID = 1;
  private static final int PARENT_ROW_ID = 2;
  private static final int INDEX = 3;
  private static final int KEY = 4;

  private final TableRoute root;
  private final RowTaker sink;
  private final IOConsumer<RowPart> parts;
  private final RowIds ids;
  private final int task;
  private long rows;
  private long highestId;
  private final NumberText number = new NumberText();
  private final TimeText time = new TimeText();

  /** The makers of different tasks make different row ids. */
  public RowMaker(FlatPlan plan, RowIds ids, int task, RowTaker sink, IOConsumer<RowPart> parts) {
    List<TableRoute> routes = new ArrayList<>();
    for (FlatTable table : plan.tables()) {
      TableRoute into = new TableRoute(routes.size(), table.columns().size(), new Route());
      routes.add(into);
      int position = table.firstValue();
      for (ValueColumn value : table.values()) {
        Cell cell = new Cell(position++, value.column().type());
        into.route.descend(value.keys()).cells.put(value.kind(), cell);
      }
      Route container = routes.get(table.origin().parent()).route.descend(table.origin().keys());
      if (table.origin().rows() == RowKind.ELEMENTS) {
        container.elements = into;
      } else if (table.origin().rows() == RowKind.ENTRIES) {
        container.entries = into;
      }
    }
    this.root = routes.get(0);
    this.sink = sink;
    this.parts = parts;
    this.ids = ids;
    this.task = task;
  }

  /** Takes a document or chunk that went into the plan's shape. */
  public void flatten(Portion portion) throws IOException {
    @Nullable Object[] row = new Object[root.width];
    row[DOC_ID] = portion.documentId().getBytes(UTF_8);
    row(portion, root, row, 0, 0);
  }

  /** The highest row id that it has given. */
  public long highestId() {
    return highestId;
  }

  /** Fills and hands over the row for the value at {@code start}, and returns the value's end. */
  private int row(Portion portion, TableRoute into, @Nullable Object[] row, int level, int start)
      throws IOException {
    boolean cut = portion.isCut(level, start);
    long cutId = cut ? portion.cutId(level, start) : 0;
    long id = cut ? ids.ofCutValue(cutId) : ids.ofRow(task, rows++);
    row[ROW_ID] = id;
    highestId = Math.max(highestId, id);
    int end = value(portion, into.route, row, level, start);
    if (cut) {
      parts.accept(new RowPart(into.table, cutId, portion.chunkIndex(), row));
    } else {
      sink.row(into.table, row);
    }
    return end;
  }

  private int value(Portion portion, Route route, @Nullable Object[] row, int level, int start)
      throws IOException {
    byte first = portion.json()[start];
    if (first == '{' && (route.entries != null || route.fields.size() > 0)) {
      return object(portion, route, row, level, start);
    }
    if (first == '[' && route.elements != null) {
      return array(portion, route.elements, row, level, start);
    }
    int end = portion.valueEnd(start);
    if (first != 'n') {
      JsonType kind = kindOf(first);
      Cell cell = route.cells.get(kind);
      if (cell != null) {
        row[cell.position] = cell(portion, kind, cell.type, level, start, end);
      }
    }
    return end;
  }

  private int object(Portion portion, Route route, @Nullable Object[] row, int level, int start)
      throws IOException {
    byte[] json = portion.json();
    int at = start + 1;
    KeyMap.Slot<Route> field = null;
    while (json[at] != '}') {
      field = route.fields.find(field, json, at);
      int colon = field == null ? JsonText.stringEnd(json, at) : at + field.key.length();
      if (portion.isSuperseded(at)) {
        at = portion.valueEnd(colon + 1);
      } else if (field != null) {
        at = value(portion, field.value, row, level + 1, colon + 1);
      } else if (route.entries != null) {
        @Nullable Object[] entry = childOf(row, route.entries);
        entry[KEY] = JsonText.utf8(json, at, colon);
        at = row(portion, route.entries, entry, level + 1, colon + 1);
      } else {
        // A key has no route if it only ever holds empty objects.
        at = portion.valueEnd(colon + 1);
      }
      at += json[at] == ',' ? 1 : 0;
    }
    return at + 1;
  }

  private int array(Portion portion, TableRoute into, @Nullable Object[] row, int level, int start)
      throws IOException {
    byte[] json = portion.json();
    long index = portion.firstIndex(level, start);
    int at = start + 1;
    while (json[at] != ']') {
      @Nullable Object[] element = childOf(row, into);
      element[INDEX] = index++;
      at = row(portion, into, element, level + 1, at);
      at += json[at] == ',' ? 1 : 0;
    }
    return at + 1;
  }

  private static @Nullable Object[] childOf(@Nullable Object[] parent, TableRoute into) {
    @Nullable Object[] child = new Object[into.width];
    child[DOC_ID] = parent[DOC_ID];
    child[PARENT_ROW_ID] = parent[ROW_ID];
    return child;
  }

  private static JsonType kindOf(byte first) {
    return switch (first) {
      case '"' -> JsonType.STRING;
      case 't', 'f' -> JsonType.BOOLEAN;
      case '{', '[' -> JsonType.JSON;
      default -> JsonType.NUMBER;
    };
  }

  private NumberText number(byte[] json, int start, int end) {
    number.scan(json, start, end);
    return number;
  }

  private Object cell(
      Portion portion, JsonType kind, ColumnType type, int level, int start, int end) {
    byte[] json = portion.json();
    return switch (type.base()) {
      case BOOLEAN -> json[start] == 't';
      case BIGINT -> Objects.requireNonNull(number(json, start, end).toLong());
      case DECIMAL ->
          Objects.requireNonNull(
              number(json, start, end).toDecimal(type.precision(), type.scale()));
      case TIMESTAMP ->
          portion.isCut(level, start)
              ? JsonText.utf8(json, start, end)
              : StringRange.microseconds(time, json, start + 1, end - 1);
      case STRING ->
          switch (kind) {
            case STRING -> JsonText.utf8(json, start, end);
            case JSON -> portion.textOf(level, start);
            case NUMBER, BOOLEAN -> Arrays.copyOfRange(json, start, end);
          };
    };
  }
}
