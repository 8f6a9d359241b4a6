package io.docberg.layout.flat;

import io.docberg.error.DocbergException;
import io.docberg.json.InvalidRecord;
import io.docberg.json.chunk.Portion;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.records.columnar.ValueJson;
import io.docberg.scan.Portions;
import java.util.Arrays;
import java.util.Optional;
import org.apache.iceberg.util.SerializableSupplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;

/** Reads rows of id and doc. It normalizes each document again, since SQL may insert any text. */
final class DocumentDecoder implements Portions.Decoder<InternalRow> {
  private final DataType type;
  private final Normalizer normalizer = new Normalizer(Wrappers.NONE);
  private boolean allNormal = true;

  DocumentDecoder(DataType type) {
    this.type = type;
  }

  @Override
  public Portion decode(InternalRow row, long position) {
    String id = String.valueOf(row.getUTF8String(0));
    try {
      if (row.isNullAt(0) || row.isNullAt(1)) {
        throw new InvalidRecord("its id or doc is null");
      }
      byte[] stored = text(row, type);
      Document normal = normalizer.read(stored);
      boolean same = Arrays.equals(stored, 0, stored.length, normal.bytes(), 0, normal.length());
      allNormal &= same;
      return Portion.whole(
          id, same ? stored : Arrays.copyOf(normal.bytes(), normal.length()), position);
    } catch (InvalidRecord invalid) {
      throw DocbergException.data(
          "Cannot read the document with id %.200s: %s. Fix or delete its row.",
          id, invalid.reason());
    }
  }

  /** Documents that a load wrote are normal already, and need not be checked twice. */
  @Override
  public Optional<SerializableSupplier<Portions.Decoder<InternalRow>>> shortcut() {
    return allNormal ? Optional.of(unchecked(type)) : Optional.empty();
  }

  private static SerializableSupplier<Portions.Decoder<InternalRow>> unchecked(DataType type) {
    return () -> (row, position) -> Portion.whole(row.getString(0), text(row, type), position);
  }

  private static byte[] text(InternalRow row, DataType type) {
    return type instanceof StringType
        ? row.getUTF8String(1).getBytes()
        : ValueJson.bytes(row.get(1, type), type);
  }
}
