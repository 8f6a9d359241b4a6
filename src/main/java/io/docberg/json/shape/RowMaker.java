package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.JsonText;
import io.docberg.json.chunk.Portion;
import io.docberg.json.shape.ColumnType.Base;
import io.docberg.json.shape.FlatTable.RowKind;
import io.docberg.json.shape.FlatTable.ValueColumn;
import io.docberg.text.NumberText;
import io.docberg.text.TimeText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Makes the rows of all the tables of a plan in one pass over documents and chunks. */
public final class RowMaker {
  /** Takes the rows of one table, which hold only until it returns. */
  public interface RowTaker {
    void rows(int table, RowBatch rows) throws IOException;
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

  private record Cell(int position, JsonType kind, ColumnType type) {}

  /** A table's rows do not nest, so the last of its batch is the only one being filled. */
  private record TableRoute(int table, RowBatch rows, Route route) {}

  private static final int DOC_ID = 0;
  private static final int ROW_ID = 1;
  private static final int PARENT_ROW_ID = 2;
  private static final int INDEX = 3;
  private static final int KEY = 4;

  private final List<TableRoute> routes = new ArrayList<>();
  private final RowTaker sink;
  private final IOConsumer<RowPart> parts;
  private final RowIds ids;
  private final int task;
  private byte[] documentId = {};
  private long rows;
  private long highestId;
  private final NumberText number = new NumberText();
  private final TimeText time = new TimeText();

  /** The makers of different tasks make different row ids. */
  public RowMaker(FlatPlan plan, RowIds ids, int task, RowTaker sink, IOConsumer<RowPart> parts) {
    for (FlatTable table : plan.tables()) {
      TableRoute into = new TableRoute(routes.size(), new RowBatch(table), new Route());
      routes.add(into);
      int position = table.firstValue();
      for (ValueColumn value : table.values()) {
        Cell cell = new Cell(position++, value.kind(), value.column().type());
        into.route.descend(value.keys()).cells.put(value.kind(), cell);
      }
      Route container = routes.get(table.origin().parent()).route.descend(table.origin().keys());
      if (table.origin().rows() == RowKind.ELEMENTS) {
        container.elements = into;
      } else if (table.origin().rows() == RowKind.ENTRIES) {
        container.entries = into;
      }
    }
    this.sink = sink;
    this.parts = parts;
    this.ids = ids;
    this.task = task;
  }

  /** Takes a document or chunk that went into the plan's shape. */
  public void flatten(Portion portion) throws IOException {
    documentId = portion.documentId().getBytes(UTF_8);
    TableRoute root = routes.get(0);
    root.rows.addRow();
    row(portion, root, 0, 0);
  }

  /** Hands over the rows that still wait, and gives the highest row id of all. */
  public long finish() throws IOException {
    for (TableRoute into : routes) {
      handOver(into);
    }
    return highestId;
  }

  private void handOver(TableRoute into) throws IOException {
    sink.rows(into.table, into.rows);
    into.rows.clear();
  }

  /** Fills the table's last row with the value at {@code start}, and returns the value's end. */
  private int row(Portion portion, TableRoute into, int level, int start) throws IOException {
    boolean cut = portion.isCut(level, start);
    long cutId = cut ? portion.cutId(level, start) : 0;
    long id = cut ? ids.ofCutValue(cutId) : ids.ofRow(task, rows++);
    into.rows.putShared(DOC_ID, documentId);
    into.rows.putLong(ROW_ID, id);
    highestId = Math.max(highestId, id);
    int end = value(portion, into.route, into.rows, level, start);
    if (cut) {
      parts.accept(new RowPart(into.table, cutId, portion.chunkIndex(), into.rows.removeRow()));
    }
    if (into.rows.isFull()) {
      handOver(into);
    }
    return end;
  }

  private int value(Portion portion, Route route, RowBatch row, int level, int start)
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
      Cell cell = route.cells.get(kindOf(first));
      if (cell != null) {
        put(portion, cell, row, level, start, end);
      }
    }
    return end;
  }

  private int object(Portion portion, Route route, RowBatch row, int level, int start)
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
        putString(childOf(row, route.entries), KEY, json, at, colon);
        at = row(portion, route.entries, level + 1, colon + 1);
      } else {
        // A key has no route if it only ever holds empty objects.
        at = portion.valueEnd(colon + 1);
      }
      at += json[at] == ',' ? 1 : 0;
    }
    return at + 1;
  }

  private int array(Portion portion, TableRoute into, RowBatch row, int level, int start)
      throws IOException {
    byte[] json = portion.json();
    long index = portion.firstIndex(level, start);
    int at = start + 1;
    while (json[at] != ']') {
      childOf(row, into).putLong(INDEX, index++);
      at = row(portion, into, level + 1, at);
      at += json[at] == ',' ? 1 : 0;
    }
    return at + 1;
  }

  private static RowBatch childOf(RowBatch parent, TableRoute into) {
    into.rows.addRow();
    into.rows.putLong(PARENT_ROW_ID, parent.longAt(parent.cells() - parent.width() + ROW_ID));
    return into.rows;
  }

  private static JsonType kindOf(byte first) {
    return switch (first) {
      case '"' -> JsonType.STRING;
      case 't', 'f' -> JsonType.BOOLEAN;
      case '{', '[' -> JsonType.JSON;
      default -> JsonType.NUMBER;
    };
  }

  private void put(Portion portion, Cell cell, RowBatch row, int level, int start, int end) {
    byte[] json = portion.json();
    Base base = cell.type.base();
    if (base == Base.BIGINT || base == Base.DECIMAL) {
      number.scan(json, start, end);
      putNumber(row, cell);
    } else if (base == Base.BOOLEAN) {
      row.put(cell.position, json[start] == 't');
    } else if (base == Base.TIMESTAMP && !portion.isCut(level, start)) {
      row.putLong(cell.position, StringRange.microseconds(time, json, start + 1, end - 1));
    } else if (cell.kind == JsonType.STRING) {
      putString(row, cell.position, json, start, end);
    } else if (cell.kind == JsonType.JSON) {
      row.put(cell.position, portion.textOf(level, start));
    } else {
      row.putText(cell.position, json, start, end);
    }
  }

  private void putNumber(RowBatch row, Cell cell) {
    ColumnType type = cell.type;
    if (number.isShortAt(type.scale())) {
      row.putLong(cell.position, number.unscaledAt(type.scale()));
    } else if (type.base() == Base.BIGINT) {
      row.put(cell.position, Objects.requireNonNull(number.toLong()));
    } else {
      row.put(
          cell.position, Objects.requireNonNull(number.toDecimal(type.precision(), type.scale())));
    }
  }

  private static void putString(RowBatch row, int column, byte[] json, int start, int end) {
    if (JsonText.isPlain(json, start, end)) {
      row.putText(column, json, start + 1, end - 1);
    } else {
      row.put(column, JsonText.utf8(json, start, end));
    }
  }
}
