package io.docberg.layout.typed.convert;

import static io.docberg.error.Message.option;

import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.spark.version.VariantValues;
import io.docberg.text.NumberText;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.DecimalType;

/** Turns JSON into the value of a VARIANT column, unless Spark would change a part of it. */
public final class Variants {
  private Variants() {}

  public static Object of(Document document) throws InvalidRecord {
    try {
      return decode(new JsonText().reset(document.bytes(), 0, document.length()));
    } catch (Misfit misfit) {
      throw new InvalidRecord(
          "%s; %s keeps any document", misfit.reason(), option("doc-type", "string"));
    }
  }

  static Object decode(JsonText json) {
    json.readJson();
    check(new JsonText().reset(json.text(), json.from(), json.to()), new NumberText());
    return VariantValues.parse(json.text(), json.from(), json.to() - json.from())
        .orElseThrow(
            () ->
                Misfit.of(
                    json.text(),
                    json.from(),
                    json.to(),
                    Types.VariantType.get(),
                    Message.of("it is too large")));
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
