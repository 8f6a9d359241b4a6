package io.docberg.records.avro;

import io.docberg.error.DocbergException;
import io.docberg.records.columnar.ColumnarFile;
import io.docberg.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Avro container file as rows. A file of other values than records has the column {@code
 * value}.
 */
public final class AvroRows implements ColumnarFile {
  private static final Set<String> CODECS =
      Set.of("null", "deflate", "snappy", "bzip2", "xz", "zstandard");

  private final String name;
  private final DataFileStream<Object> file;
  private final AvroValues values;
  private InternalRow row = InternalRow.empty();

  private AvroRows(String name, DataFileStream<Object> file) {
    this.name = name;
    this.file = file;
    this.values = AvroValues.ofRows(file.getSchema(), name);
  }

  public static AvroRows open(InputStream content, String name) throws IOException {
    AvroBlocks blocks = new AvroBlocks(content, name);
    if (!CODECS.contains(blocks.codec())) {
      throw DocbergException.data(
          "Cannot read %s: it is Avro compressed with %s, which docberg cannot read. Write it with deflate, snappy or zstandard."
              .formatted(name, blocks.codec()));
    }
    try {
      return new AvroRows(name, new DataFileStream<>(blocks, new PlainReader()));
    } catch (IOException | RuntimeException e) {
      throw damage(name, e);
    }
  }

  @Override
  public StructType schema() {
    return (StructType) values.type();
  }

  @Override
  public boolean next() throws IOException {
    try {
      if (!file.hasNext()) {
        return false;
      }
      row = (InternalRow) Objects.requireNonNull(values.of(file.next(null)));
      return true;
    } catch (IOException | RuntimeException e) {
      throw damage(name, e);
    }
  }

  @Override
  public InternalRow record() {
    return row;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static DocbergException damage(String name, Exception thrown) {
    return DocbergException.find(thrown)
        .orElseGet(() -> SourceFile.damaged(name, "its Avro data is corrupt"));
  }

  /** Makes no object of a class that the file's schema names, and no array before its elements. */
  private static final class PlainReader extends GenericDatumReader<Object> {
    PlainReader() {
      super(null, null, new GenericData().setFastReaderEnabled(false));
    }

    @Override
    protected Class<?> findStringClass(Schema schema) {
      return CharSequence.class;
    }

    @Override
    protected Object newArray(@Nullable Object old, int size, Schema schema) {
      return new ArrayList<>();
    }

    @Override
    protected Object newMap(@Nullable Object old, int size) {
      return new LinkedHashMap<>();
    }
  }
}
