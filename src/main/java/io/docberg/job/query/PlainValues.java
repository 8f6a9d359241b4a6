package io.docberg.job.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.docberg.records.columnar.ValueJson;
import io.docberg.records.columnar.ValueText;
import java.io.IOException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Gathers a row's {@link ValueJson} as the fields of a result, with times in a session's zone. */
record PlainValues(ZoneId zone) {
  /** Keeps numbers as the objects that they are, and so with every digit. */
  private static final class Recorder extends TokenBuffer {
    Recorder() {
      super(null, false);
    }

    @Override
    public void writeUTF8String(byte[] text, int offset, int length) throws IOException {
      writeString(new String(text, offset, length, UTF_8));
    }
  }

  Map<String, Object> of(InternalRow row, StructType schema) throws IOException {
    try (Recorder recorder = new Recorder()) {
      new ValueJson(recorder, this::text, true).write(row, schema);
      return members(recorder.asParserOnFirstToken());
    }
  }

  private String text(Object value, DataType type) {
    if (type instanceof TimestampType) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
          DateTimeUtils.microsToInstant((Long) value).atZone(zone));
    } else if (ValueText.supports(type) && !(type instanceof TimestampNTZType)) {
      return ValueText.of(value, type);
    }
    return new Cast(new Literal(value, type), DataTypes.StringType, Option.apply(zone.getId()))
        .eval(InternalRow.empty())
        .toString();
  }

  /** A name that comes again gets a number, so that no value is lost. */
  private static Map<String, Object> members(JsonParser json) throws IOException {
    Map<String, Object> members = new LinkedHashMap<>();
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      String name = key;
      for (int repeat = 2; members.containsKey(name); repeat++) {
        name = key + "_" + repeat;
      }
      json.nextToken();
      members.put(name, value(json));
    }
    return members;
  }

  private static @Nullable Object value(JsonParser json) throws IOException {
    if (json.isExpectedStartObjectToken()) {
      return members(json);
    } else if (json.isExpectedStartArrayToken()) {
      List<Object> elements = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.add(value(json));
      }
      return elements;
    }
    return json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : json.getEmbeddedObject();
  }
}
