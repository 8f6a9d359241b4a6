package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.docberg.text.TimeText;
import io.docberg.text.ValueKind;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Whether the strings at one path are all instants, even those that chunking cut. Only the portable
 * ones count, since {@link FlattenSql} has to make the same column with a cast.
 */
final class StringRange implements Serializable {
  private static final long serialVersionUID = 1L;

  private ValueKind kind = ValueKind.NONE;

  /** The pieces of cut strings that may yet prove to be instants, by string and then by chunk. */
  private final Map<Long, SortedMap<Integer, String>> pieces = new HashMap<>();

  void add(TimeText time, byte[] text, int from, int to) {
    if (kind != ValueKind.TEXT) {
      kind = kind.widen(kindOf(time, text, from, to));
    }
  }

  void addPiece(long cutId, int chunkIndex, byte[] text, int from, int to) {
    if (to - from > TimeText.MAX_LENGTH) {
      kind = ValueKind.TEXT;
    } else if (kind != ValueKind.TEXT) {
      piecesOf(cutId).put(chunkIndex, new String(text, from, to - from, ISO_8859_1));
    }
  }

  void addAll(StringRange other) {
    kind = kind.widen(other.kind);
    other.pieces.forEach((cutId, more) -> piecesOf(cutId).putAll(more));
  }

  ColumnType type() {
    ValueKind all =
        pieces.values().stream()
            .map(parts -> String.join("", parts.values()).getBytes(ISO_8859_1))
            .map(text -> kindOf(new TimeText(), text, 0, text.length))
            .reduce(kind, ValueKind::widen);
    return all == ValueKind.INSTANT ? ColumnType.TIMESTAMP : ColumnType.STRING;
  }

  /** The cell of a string in a column of type {@code TIMESTAMP}. */
  static long microseconds(TimeText time, byte[] text, int from, int to) {
    time.scan(text, from, to);
    return time.microseconds();
  }

  private static ValueKind kindOf(TimeText time, byte[] text, int from, int to) {
    return time.scan(text, from, to) && time.isPortableInstant()
        ? ValueKind.INSTANT
        : ValueKind.TEXT;
  }

  private SortedMap<Integer, String> piecesOf(long cutId) {
    return pieces.computeIfAbsent(cutId, id -> new TreeMap<>());
  }
}
