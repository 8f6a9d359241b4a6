package io.docberg.json.shape;

import com.google.common.primitives.Bytes;
import io.docberg.text.TimeText;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one chunk holds of a row that chunking cut.
 *
 * @param table the table's number in the plan
 * @param rowId the same for all parts of a row, and for no other row of any table
 * @param cells a cut string or JSON value is here as a {@code byte[]}, whatever its column's type
 */
@SuppressWarnings("ArrayRecordComponent") // Passed along and never compared.
public record RowPart(int table, long rowId, int chunkIndex, @Nullable Object[] cells)
    implements Serializable {

  /** Makes one row of all its parts, given in any order. */
  public static @Nullable Object[] condense(FlatTable table, List<RowPart> unordered) {
    List<RowPart> parts = new ArrayList<>(unordered);
    parts.sort(Comparator.comparingInt(part -> part.chunkIndex));
    @Nullable Object[] row = parts.get(0).cells.clone();
    for (int i = 0; i < table.values().size(); i++) {
      int cell = table.firstValue() + i;
      row[cell] = condense(parts, cell, table.values().get(i).column().type());
    }
    return row;
  }

  private static @Nullable Object condense(List<RowPart> parts, int cell, ColumnType type) {
    List<byte[]> pieces = new ArrayList<>();
    for (RowPart part : parts) {
      if (part.cells[cell] instanceof byte[] piece) {
        pieces.add(piece);
      } else if (part.cells[cell] != null) {
        return part.cells[cell];
      }
    }
    if (pieces.isEmpty()) {
      return null;
    }
    byte[] text = Bytes.concat(pieces.toArray(byte[][]::new));
    return type.equals(ColumnType.TIMESTAMP)
        ? (Object) StringRange.microseconds(new TimeText(), text, 0, text.length)
        : text;
  }
}
