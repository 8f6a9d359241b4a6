package io.docberg.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.docberg.records.columnar.ValueJson;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Writes each row as a JSON object on a line of its own, nulls included. */
public final class JsonWriter implements RowWriter {
  private final JsonGenerator json;
  private final StructType schema;

  public JsonWriter(OutputStream file, StructType schema) throws IOException {
    this.json = ValueJson.generator(file);
    this.schema = schema;
  }

  @Override
  public void write(InternalRow row) throws IOException {
    new ValueJson(json).write(row, schema);
    json.writeRaw('\n');
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
