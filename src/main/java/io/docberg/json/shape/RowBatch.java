package io.docberg.json.shape;

import io.docberg.json.Bytes;
import io.docberg.json.shape.ColumnType.Base;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one flat table, with no object for a row or for a usual cell. Cells are numbered row
 * after row, and are put into the last row by their column.
 */
public final class RowBatch {
  /** How a cell is held. */
  public static final byte NULL = 0;

  /** A number's digits at its column's scale, or a time's microseconds. */
  public static final byte LONG = 1;

  /** A short run of {@link #texts}. */
  public static final byte TEXT = 2;

  private static final byte OBJECT = 3;

  private static final int FULL_CELLS = 4096;
  private static final int FULL_BYTES = 64 << 10;
  private static final int LONGEST_TEXT = 1 << 10;

  private final List<ColumnType> types;
  private final int width;
  private final Bytes texts = new Bytes();
  private final List<Object> objects = new ArrayList<>();
  private long objectBytes;
  private byte[] forms = {};
  private long[] values = {};
  private int cells;

  /** The last text that many rows share, and its cell's value. */
  private byte @Nullable [] shared;

  private long sharedValue;

  RowBatch(FlatTable table) {
    this.types = table.columns().stream().map(FlatColumn::type).toList();
    this.width = types.size();
  }

  public int width() {
    return width;
  }

  public int cells() {
    return cells;
  }

  public byte form(int cell) {
    return forms[cell];
  }

  public long longAt(int cell) {
    return values[cell];
  }

  /** It has eight bytes to spare after the last text. */
  public byte[] texts() {
    return texts.array();
  }

  public int textStart(int cell) {
    return (int) (values[cell] >>> Integer.SIZE);
  }

  public int textLength(int cell) {
    return (int) values[cell];
  }

  /** A cell of any form, as {@link Base} tells. */
  public @Nullable Object get(int cell) {
    ColumnType type = types.get(cell % width);
    return switch (forms[cell]) {
      case NULL -> null;
      case LONG ->
          type.base() == Base.DECIMAL
              ? BigDecimal.valueOf(values[cell], type.scale())
              : (Object) values[cell];
      case TEXT -> Arrays.copyOfRange(texts(), textStart(cell), textStart(cell) + textLength(cell));
      default -> objects.get((int) values[cell]);
    };
  }

  /** The row that starts with a cell. */
  @Nullable Object[] row(int first) {
    @Nullable Object[] row = new Object[width];
    Arrays.setAll(row, column -> get(first + column));
    return row;
  }

  /** Adds a row of nulls. */
  void addRow() {
    cells += width;
    if (cells > forms.length) {
      int room = Math.min(2 * cells, FULL_CELLS + width);
      forms = Arrays.copyOf(forms, room);
      values = Arrays.copyOf(values, room);
    }
  }

  @Nullable Object[] removeRow() {
    cells -= width;
    @Nullable Object[] row = row(cells);
    Arrays.fill(forms, cells, cells + width, NULL);
    return row;
  }

  void putLong(int column, long value) {
    set(column, LONG, value);
  }

  void putText(int column, byte[] text, int from, int to) {
    if (to - from > LONGEST_TEXT) {
      put(column, Arrays.copyOfRange(text, from, to));
    } else {
      set(column, TEXT, keep(text, from, to));
    }
  }

  /** The same array is kept only once for all the rows that have it in turn. */
  void putShared(int column, byte[] text) {
    if (text != shared) {
      shared = text;
      sharedValue = keep(text, 0, text.length);
    }
    set(column, TEXT, sharedValue);
  }

  /** Takes a cell as {@link Base} tells. */
  void put(int column, Object cell) {
    set(column, OBJECT, objects.size());
    objects.add(cell);
    objectBytes += cell instanceof byte[] text ? text.length : Long.BYTES;
  }

  private long keep(byte[] text, int from, int to) {
    long start = texts.length();
    texts.append(text, from, to);
    texts.reserve((long) texts.length() + Long.BYTES);
    return start << Integer.SIZE | (to - from);
  }

  private void set(int column, byte form, long value) {
    forms[cells - width + column] = form;
    values[cells - width + column] = value;
  }

  boolean isFull() {
    return cells >= FULL_CELLS || texts.length() + objectBytes >= FULL_BYTES;
  }

  void clear() {
    Arrays.fill(forms, 0, cells, NULL);
    cells = 0;
    texts.clear();
    objects.clear();
    objectBytes = 0;
    shared = null;
  }
}
