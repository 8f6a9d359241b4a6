package io.docberg.output;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.records.columnar.ValueJson;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;

/** Writes the documents of {@code (id, doc)} rows, one a line. */
public final class DocumentWriter implements RowWriter {
  private final OutputStream output;
  private final DataType docType;

  public DocumentWriter(OutputStream file, DataType docType) {
    this.output = new BufferedOutputStream(file, 1 << 16);
    this.docType = docType;
  }

  @Override
  public void write(InternalRow row) throws IOException {
    if (row.isNullAt(1)) {
      throw DocbergException.data(
          "Cannot export the row with id %s as a document: its doc is null. If this is a view,"
              + " export the table beneath it; else choose another %s.",
          row.getUTF8String(0), option("file-format"));
    }
    byte[] json =
        docType instanceof StringType
            ? row.getUTF8String(1).getBytes()
            : ValueJson.bytes(row.get(1, docType), docType);
    // A document that was inserted by SQL may be pretty-printed. In JSON, line breaks are padding.
    int start = 0;
    for (int i = 0; i < json.length; i++) {
      if (json[i] == '\n' || json[i] == '\r') {
        output.write(json, start, i - start);
        start = i + 1;
      }
    }
    output.write(json, start, json.length - start);
    output.write('\n');
  }

  @Override
  public void close() throws IOException {
    output.close();
  }
}
