package io.docberg.layout.typed.convert;

import static io.docberg.error.Message.option;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.docberg.error.Message;
import io.docberg.json.Document;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.text.NumberText;
import java.io.IOException;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import org.apache.spark.types.variant.VariantSizeLimitException;
import org.apache.spark.unsafe.types.VariantVal;

/** Turns JSON into the value of a VARIANT column, unless Spark would change a part of it. */
public final class Variants {
  /** The record was held to the document size limit already. */
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private Variants() {}

  public static VariantVal of(Document document) throws InvalidRecord {
    try {
      return decode(new JsonText().reset(document.bytes(), 0, document.length()));
    } catch (Misfit misfit) {
      throw new InvalidRecord(
          "%s; %s keeps any document", misfit.reason(), option("doc-type", "string"));
    }
  }

  static VariantVal decode(JsonText json) {
    json.readJson();
    check(new JsonText().reset(json.text(), json.from(), json.to()), new NumberText());
    try (JsonParser parser =
        PARSERS.createParser(json.text(), json.from(), json.to() - json.from())) {
      parser.nextToken();
      Variant variant = VariantBuilder.parseJson(parser, false);
      return new VariantVal(variant.getValue(), variant.getMetadata());
    } catch (IOException | VariantSizeLimitException e) {
      throw Misfit.of(
          json.text(),
          json.from(),
          json.to(),
          Types.VariantType.get(),
          Message.of("it is too large"));
    }
  }

  private static void check(JsonText json, NumberText number) {
    byte first = json.peek();
    if (first == '{' || first == '[') {
      for (boolean more = json.enter(); more; more = json.more()) {
        if (first == '{' && !json.readKey()) {
          throw JsonDecoder.halfCharacter();
        }
        check(json, number);
      }
    } else if (first != '"') {
      json.readJson();
      if (number.scan(json.text(), json.from(), json.to()) && isRounded(number)) {
        throw Misfit.of(
            json.text(), json.from(), json.to(), Types.VariantType.get(), Message.EMPTY);
      }
    } else if (!json.readString()) {
      throw JsonDecoder.halfCharacter();
    }
  }

  /** Spark keeps a number as a double if it has an exponent or too many digits for a decimal. */
  private static boolean isRounded(NumberText number) {
    boolean decimal =
        !number.hasExponent()
            && number.integerDigits() + number.fractionDigits() <= DecimalType.MAX_PRECISION();
    return !decimal && number.toDouble() == null;
  }
}
