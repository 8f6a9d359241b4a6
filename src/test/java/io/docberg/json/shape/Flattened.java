package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.json.chunk.Portion;
import io.docberg.json.shape.FlatTable.ValueColumn;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Flattens in memory, with a scanner and a row maker for each portion, as separate tasks would. */
final class Flattened implements RowMaker.RowTaker {
  final FlatPlan plan;
  private final Map<Long, Row> rows = new HashMap<>();
  private final Map<Long, List<RowPart>> parts = new HashMap<>();

  private record Row(FlatTable table, Object[] cells) {}

  Flattened(List<Portion> portions, int maxDepth) throws IOException {
    this(portions, maxDepth, PreviousSchema.NONE);
  }

  Flattened(List<Portion> portions, int maxDepth, PreviousSchema previous) throws IOException {
    Shape shape = previous.skeleton();
    for (Portion portion : portions) {
      ShapeScanner scanner = new ShapeScanner(previous.skeleton(), maxDepth);
      scanner.scan(portion);
      shape.merge(scanner.shape());
    }
    plan = FlatPlan.of(shape, previous);
    for (int task = 0; task < portions.size(); task++) {
      RowMaker maker = new RowMaker(plan, new RowIds(0, portions.size()), task, this, this::part);
      maker.flatten(portions.get(task));
      maker.finish();
    }
    for (List<RowPart> cut : parts.values()) {
      int table = cut.get(0).table();
      row(table, RowPart.condense(plan.tables().get(table), cut));
    }
  }

  @Override
  public void rows(int table, RowBatch batch) {
    for (int first = 0; first < batch.cells(); first += batch.width()) {
      row(table, batch.row(first));
    }
  }

  private void row(int table, Object[] cells) {
    assertThat(rows.put((Long) cells[1], new Row(plan.tables().get(table), cells))).isNull();
  }

  private void part(RowPart part) {
    parts.computeIfAbsent(part.rowId(), id -> new ArrayList<>()).add(0, part);
  }

  /** Each table's suffix, with its row count and its value columns' names and types. */
  Map<String, String> schema() {
    Map<String, String> schema = new TreeMap<>();
    for (FlatTable table : plan.tables()) {
      assertThat(rows.values().stream().filter(row -> row.table == table).count())
          .isEqualTo(table.rowCount());
      List<String> columns =
          table.values().stream()
              .map(value -> value.column().name() + " " + value.column().type().sql())
              .toList();
      assertThat(schema.put(table.suffix(), table.rowCount() + " " + columns)).isNull();
    }
    return schema;
  }

  /** Every cell that is not null, by the place in the documents that the rows claim for it. */
  Map<List<Object>, Object> cells() {
    Map<List<Object>, Object> cells = new HashMap<>();
    for (Row row : rows.values()) {
      int position = row.table.firstValue();
      for (ValueColumn value : row.table.values()) {
        Object cell = row.cells[position++];
        if (cell != null) {
          List<Object> place = place(row);
          value.keys().forEach(key -> place.add(key.text()));
          assertThat(cells.put(place, plain(cell, value))).isNull();
        }
      }
    }
    return cells;
  }

  private List<Object> place(Row row) {
    if (row.table.origin().rows() == FlatTable.RowKind.DOCUMENTS) {
      return new ArrayList<>(List.of(new String((byte[]) row.cells[0], UTF_8)));
    }
    List<Object> place = place(rows.get((Long) row.cells[2]));
    row.table.origin().keys().forEach(key -> place.add(key.text()));
    place.add(row.cells[3] != null ? row.cells[3] : new String((byte[]) row.cells[4], UTF_8));
    return place;
  }

  private static Object plain(Object cell, ValueColumn value) {
    String text = cell instanceof byte[] bytes ? new String(bytes, UTF_8) : cell.toString();
    if (value.column().type().equals(ColumnType.TIMESTAMP)) {
      return Instant.EPOCH.plus((Long) cell, ChronoUnit.MICROS);
    }
    return switch (value.kind()) {
      case NUMBER -> new BigDecimal(text).stripTrailingZeros();
      case BOOLEAN -> cell;
      case STRING, JSON -> text;
    };
  }
}
