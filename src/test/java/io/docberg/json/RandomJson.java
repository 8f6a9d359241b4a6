package io.docberg.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** Makes JSON that is rich in what the fast pass treats specially, and breaks it on request. */
public record RandomJson(Random random) {
  private static final List<String> KEYS =
      List.of(
          "_id",
          "id",
          "a",
          "b",
          "\\u0061",
          "\\u005fid",
          "",
          "é",
          "a longer key",
          "$date",
          "$oid",
          "$x",
          "$type",
          "$binary");
  private static final List<String> CHARACTERS =
      List.of(
          "a",
          "plain text",
          " ",
          "é",
          "€",
          "😀",
          "\\n",
          "\\\"",
          "\\\\",
          "\\/",
          "\\u0041",
          "\\u0022",
          "\\u001F",
          "\\u00e9",
          "\\ud83d",
          "\\ude00",
          "\\ud83d\\ude00",
          "\u007f",
          "{",
          "]");
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "-0",
          "7",
          "-12",
          "7.10",
          "1e5",
          "1.3E+2",
          "-0.0",
          "2147483647",
          "2147483648",
          "-2147483649",
          "9223372036854775807",
          "9223372036854775808",
          "253402300800000",
          "-62135596800001",
          "NaN",
          "-Infinity");
  private static final List<String> NEAR_NUMBERS =
      List.of("01", "+1", "1.", ".5", "-", "1e", " 1", "");
  private static final List<String> NEAR_DATES =
      List.of(
          "2026-02-29T00:00:00Z",
          "2024-02-29T00:00:00Z",
          "2026-01-01T24:00:00Z",
          "2016-12-31T23:59:60Z",
          "2026-01-01T00:00:00.120Z",
          "2026-01-01T00:00:00.1Z",
          "2026-01-01T00:00:00.123456Z",
          "2026-01-01T00:00:00.Z",
          "2026-01-01T00:00:00+01:00",
          "0000-01-01T00:00:00.000Z",
          "0000-01-01T00:00:00+01",
          "1969-12-31 23:59:59.9995 UTC",
          "2026-01-01 0:00z",
          "2026-13-01T00:00:00Z",
          "2026-01-01");
  private static final byte[] SPLINTERS =
      "\"\\{}[],:0-.eEu \n\0\u00c0\u00ed\u00a0\u00f4\u0090\u00ff"
          .getBytes(StandardCharsets.ISO_8859_1);

  public byte[] document() {
    return (random.nextInt(10) == 0 ? value(3) : object(3)).getBytes(UTF_8);
  }

  /** The bytes cut short, less one, or with one replaced. */
  public byte[] damaged(byte[] json) {
    int at = random.nextInt(json.length);
    byte[] copy = json.clone();
    copy[at] = SPLINTERS[random.nextInt(SPLINTERS.length)];
    return switch (random.nextInt(4)) {
      case 0 -> Arrays.copyOf(json, at);
      case 1 -> ArrayUtils.remove(json, at);
      default -> copy;
    };
  }

  private String value(int depth) {
    return switch (random.nextInt(depth > 0 ? 8 : 5)) {
      case 0 -> '"' + several(6, "", () -> pick(CHARACTERS)) + '"';
      case 1 -> pick(NUMBERS);
      case 2 -> pick(List.of("true", "false", "null"));
      case 3, 4 -> wrapper();
      case 5 -> "[" + gap() + several(4, ",", () -> gap() + value(depth - 1) + gap()) + "]";
      default -> object(depth);
    };
  }

  private String object(int depth) {
    return "{" + gap() + several(5, ",", () -> member(pick(KEYS), value(depth - 1))) + "}";
  }

  private String wrapper() {
    String number = '"' + pick(random.nextInt(5) == 0 ? NEAR_NUMBERS : NUMBERS) + '"';
    long millis = random.nextLong() >> random.nextInt(12, 40);
    String member =
        switch (random.nextInt(7)) {
          case 0 ->
              member(
                  "$oid",
                  "\"65a1f0c2e4b0A1b2c3d4e5f" + pick(List.of("6", "6", "g", "", "66")) + '"');
          case 1 -> member("$date", random.nextBoolean() ? Long.toString(millis) : pick(NUMBERS));
          case 2 ->
              member(
                  "$date",
                  "{"
                      + member("$numberLong", random.nextBoolean() ? "\"" + millis + '"' : number)
                      + "}");
          case 3 ->
              member(
                  "$date",
                  "\""
                      + (random.nextBoolean() ? Instant.ofEpochMilli(millis) : pick(NEAR_DATES))
                      + '"');
          case 4 ->
              member(
                  pick(List.of("$symbol", "$undefined", "\\u0024numberInt")),
                  pick(List.of(number, "true")));
          default -> member("$number" + pick(List.of("Int", "Long", "Double", "Decimal")), number);
        };
    return "{" + member + (random.nextInt(10) == 0 ? ",\"more\":1}" : "}");
  }

  private String member(String key, String value) {
    return gap() + '"' + key + '"' + gap() + ":" + gap() + value + gap();
  }

  private String gap() {
    return random.nextInt(6) == 0 ? pick(List.of(" ", "\t", "\r\n", "\n           ")) : "";
  }

  private String several(int bound, String separator, Supplier<String> item) {
    return Stream.generate(item)
        .limit(random.nextInt(bound))
        .collect(Collectors.joining(separator));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
