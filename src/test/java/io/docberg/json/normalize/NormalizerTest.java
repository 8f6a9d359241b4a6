package io.docberg.json.normalize;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.json.InvalidRecord;
import io.docberg.json.path.JsonPath;
import io.docberg.json.select.IdReader;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NormalizerTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          {"$oid":"65a1f0c2e4b0a1b2c3d4e5f6"} => "65a1f0c2e4b0a1b2c3d4e5f6"
          {"$symbol":"s"} => "s"
          {"$code":"f()"} => "f()"
          {"$date":1000} => "1970-01-01T00:00:01Z"
          {"$date":"2026-02-28T23:55:10.000Z"} => "2026-02-28T23:55:10Z"
          {"$date":"2009-04-01T00:00:00.000-0700"} => "2009-04-01T07:00:00Z"
          {"$date":"2009-04-01T00:00:00+05:30"} => "2009-03-31T18:30:00Z"
          {"$date":"2009-04-01 00:00:00.25 +02"} => "2009-03-31T22:00:00.250Z"
          {"$date":{"$numberLong":"-1"}} => "1969-12-31T23:59:59.999Z"
          {"$date":{"$numberLong":"253402300800000"}} => "+10000-01-01T00:00:00Z"
          { "$numberInt" : "-7" } => -7
          {"$numberLong":"9007199254740993"} => 9007199254740993
          {"$numberDouble":"-0.0"} => -0.0
          {"$numberDecimal":"7.10"} => 7.10
          {"$numberDecimal":"1.3E+2"} => 1.3E+2
          {"$numberDouble":"NaN"} => "NaN"
          {"$numberDecimal":"-Infinity"} => "-Infinity"
          [NaN,Infinity,-Infinity] => ["NaN","Infinity","-Infinity"]
          {"$uuid":"73ffd264-44b3-4c69-90e8-e7d1dfc035d4"} => "73ffd264-44b3-4c69-90e8-e7d1dfc035d4"
          {"$binary":{"base64":"c//SZESzTGmQ6OfR38A11A==","subType":"04"}} => "73ffd264-44b3-4c69-90e8-e7d1dfc035d4"
          {"$binary":"c//SZESzTGmQ6OfR38A11A==","$type":"04"} => "73ffd264-44b3-4c69-90e8-e7d1dfc035d4"
          {"$binary":{"base64":"AQI=","subType":"00"}} => "AQI="
          {"$timestamp":{"t":5,"i":1}} => {"t":5,"i":1}
          {"$regularExpression":{"pattern":"^a","options":"i"}} => {"pattern":"^a","options":"i"}
          {"$undefined":true} => null
          {"$ref":"users","$id":{"$numberInt":"4"}} => {"$ref":"users","$id":4}
          { "b" : 1 , "a" : [ ] } => {"b":1,"a":[]}
          {"_id":"a","v":1,"_id":"b","v":2} => {"_id":"b","v":2}
          "\\u00e9\\/\\ud83d\\ude00" => "é/😀"
          """)
  void normalizes(String source, String expected) throws InvalidRecord {
    assertThat(normalize(source, Wrappers.MONGO)).isEqualTo(expected);
    assertThat(normalize("{\"k\":[" + source + "]}", Wrappers.MONGO))
        .isEqualTo("{\"k\":[" + expected + "]}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[9007199254740993,18446744073709551617,7.10,1.3E+2,-0.0]",
        "{\"q\":{\"$exists\":true}}",
        "{\"$oid\":\"x\",\"more\":1}",
        "{\"$numberLong\":\"abc\"}",
        "{\"$numberInt\":\"2147483648\"}",
        "{\"$date\":\"2026-02-30T00:00:00Z\"}",
        "{\"$date\":\"2026-02-28T00:00:00\"}",
        "{\"$date\":{\"$numberLong\":\"1\"},\"more\":1}",
        "{\"$code\":\"f()\",\"$scope\":{}}",
        "{\"$binary\":{\"base64\":\"AQI=\",\"subType\":\"80\"}}",
        "{\"$minKey\":1}",
        "\"{\\\"$date\\\":1000}\"",
        "[\"cut\\ud83d\",\"a\\u0000b\"]",
        "{\"o\":{},\"a\":[],\"n\":null}"
      })
  void leavesAsItWas(String source) throws InvalidRecord {
    assertThat(normalize(source, Wrappers.MONGO)).isEqualTo(source);
  }

  @Test
  void printsDatesAlikeInEveryZoneAndLocale() throws InvalidRecord {
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
      Locale.setDefault(Locale.forLanguageTag("th-TH-u-ca-buddhist-nu-thai"));
      assertThat(
              normalize(
                  "[{\"$date\":1000},{\"$date\":\"2009-04-01T00:00:00.000-0700\"}]",
                  Wrappers.MONGO))
          .isEqualTo("[\"1970-01-01T00:00:01Z\",\"2009-04-01T07:00:00Z\"]");
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(locale);
    }
  }

  @Test
  void unwrapsOnlyWhatItIsAskedTo() throws InvalidRecord {
    String item =
        """
        {"Item":{"s":{"S":"x"},"n":{"N":"7.10"},"b":{"B":"AQI="},"t":{"BOOL":true},"z":{"NULL":true},\
        "m":{"M":{"S":{"L":[{"N":"1"}]}}},"ss":{"SS":["a"]},"ns":{"NS":["1","2.0"]},"bs":{"BS":["AQI="]},\
        "bad":{"N":"abc"},"d":{"$date":1}}}""";
    assertThat(normalize(item, Wrappers.DYNAMODB))
        .isEqualTo(
            """
            {"s":"x","n":7.10,"b":"AQI=","t":true,"z":null,"m":{"S":[1]},"ss":["a"],"ns":[1,2.0],\
            "bs":["AQI="],"bad":{"N":"abc"},"d":{"$date":1}}""");
    assertThat(normalize(item, Wrappers.NONE)).isEqualTo(item);
  }

  @Test
  void takesNestingUpToTheLimit() throws InvalidRecord {
    String deepest = "[".repeat(1000) + "]".repeat(1000);
    assertThat(normalize(deepest, Wrappers.MONGO)).isEqualTo(deepest);
    assertThatThrownBy(() -> normalize("[" + deepest + "]", Wrappers.MONGO))
        .hasMessageContaining("1,000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          {"id":"b","_id":"a"} => => a
          {"_id":null,"id":7.0} => => 7.0
          {"_id":{"$numberLong":"5"}} => => 5
          {"_id":{ "k": 1 }} => => {"k":1}
          {"_id":"a","_id":"b"} => => b
          {"x":{"_id":1},"id":"q\\"r"} => => q"r
          {"_id":"cut\\ud83d"} => => "cut\\ud83d"
          {"a":{"b":"x"},"_id":1} => a.b => x
          {"a.b":"x"} => a.b => x
          {"n":7,"region":"eu"} => region,n => ["eu",7]
          {"a":1} => => sha256:015abd7f5cc57a2dd94b7590f04ad8084273905ee33ec5cebeae62276a97f862
          """)
  void takesTheId(String source, String fields, String expected) throws InvalidRecord {
    IdReader ids =
        new IdReader(
            fields == null ? List.of() : Stream.of(fields.split(",")).map(JsonPath::parse).toList(),
            false);
    assertThat(ids.read(new Normalizer(Wrappers.MONGO).read(source.getBytes(UTF_8))))
        .hasToString(expected);
  }

  private static String normalize(String json, Wrappers wrappers) throws InvalidRecord {
    return new Normalizer(wrappers).read(json.getBytes(UTF_8)).toString();
  }
}
