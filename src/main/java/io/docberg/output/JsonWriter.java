package io.docberg.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.docberg.records.columnar.ValueJson;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Writes each row as a JSON object on a line of its own, nulls included. */
public record JsonWriter(JsonGenerator json, StructType schema) implements RowWriter {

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
