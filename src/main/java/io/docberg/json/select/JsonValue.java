package io.docberg.json.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.docberg.json.JsonText;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * A value in normalized JSON, compared as the filters of RFC 9535 do.
 *
 * @param limit where its document ends
 */
@SuppressWarnings("ArrayRecordComponent") // Compared only by isEqualTo.
record JsonValue(byte[] json, int start, int limit) {
  private static final Pattern NUMBER = Pattern.compile("(-?)(\\d++)\\.?+(\\d*+)[eE]?+(.*+)");
  private static final double LARGEST_EXPONENT = 1e15;

  static JsonValue of(byte[] json) {
    return new JsonValue(json, 0, json.length);
  }

  static JsonValue of(long number) {
    return of(Long.toString(number).getBytes(UTF_8));
  }

  boolean isArray() {
    return json[start] == '[';
  }

  boolean isObject() {
    return json[start] == '{';
  }

  Optional<String> string() {
    return json[start] == '"'
        ? Optional.of(JsonText.unquote(json, start, end()))
        : Optional.empty();
  }

  /** The values of an object's members, or an array's elements. */
  List<JsonValue> children() {
    return children(Integer.MAX_VALUE);
  }

  List<JsonValue> children(int most) {
    IntStream.Builder starts = IntStream.builder();
    int at = start + 1;
    for (int count = 0;
        count < most && (isArray() || isObject()) && json[at] != '}' && json[at] != ']';
        count++) {
      int value = isObject() ? JsonText.stringEnd(json, at) + 1 : at;
      starts.add(value);
      at = JsonText.valueEnd(json, value, limit);
      at += json[at] == ',' ? 1 : 0;
    }
    return values(starts);
  }

  /** A view, since an array may have millions of elements. */
  private List<JsonValue> values(IntStream.Builder starts) {
    return Lists.transform(
        Ints.asList(starts.build().toArray()), at -> new JsonValue(json, at, limit));
  }

  /** The objects and arrays in it, itself included, each before those that it holds. */
  List<JsonValue> containers() {
    IntStream.Builder starts = IntStream.builder();
    int end = end();
    for (int at = start; at < end; at = json[at] == '"' ? JsonText.stringEnd(json, at) : at + 1) {
      if (json[at] == '{' || json[at] == '[') {
        starts.add(at);
      }
    }
    return values(starts);
  }

  /** The key of the member whose value this is. */
  String key() {
    return JsonText.unquote(json, JsonText.keyStart(json, start), start - 1);
  }

  /** The characters of a string, or the children of an object or array. */
  Optional<JsonValue> length() {
    return isArray() || isObject()
        ? Optional.of(of(children().size()))
        : string().map(text -> of(text.codePointCount(0, text.length())));
  }

  boolean isEqualTo(JsonValue other) {
    if (Arrays.equals(json, start, end(), other.json, other.start, other.end())) {
      return true;
    } else if (isNumber() && other.isNumber()) {
      return number().compareTo(other.number()) == 0;
    } else if (json[start] != other.json[other.start] || !(isArray() || isObject())) {
      return false;
    }
    List<JsonValue> ours = sortedChildren();
    List<JsonValue> theirs = other.sortedChildren();
    boolean isEqual = ours.size() == theirs.size();
    for (int index = 0; isEqual && index < ours.size(); index++) {
      isEqual =
          (isArray() || ours.get(index).key().equals(theirs.get(index).key()))
              && ours.get(index).isEqualTo(theirs.get(index));
    }
    return isEqual;
  }

  /** Only numbers and strings have an order. */
  boolean isLessThan(JsonValue other) {
    if (isNumber() && other.isNumber()) {
      return number().compareTo(other.number()) < 0;
    }
    return json[start] == '"'
        && other.json[other.start] == '"'
        && Arrays.compare(codePoints(), other.codePoints()) < 0;
  }

  private int[] codePoints() {
    return string().orElseThrow().codePoints().toArray();
  }

  private List<JsonValue> sortedChildren() {
    return isArray()
        ? children()
        : children().stream().sorted(Comparator.comparing(JsonValue::key)).toList();
  }

  private boolean isNumber() {
    return json[start] == '-' || (json[start] >= '0' && json[start] <= '9');
  }

  private int end() {
    return JsonText.valueEnd(json, start, limit);
  }

  /** A number as 0.DIGITS times a power of ten. Unlike a BigDecimal, it takes linear time. */
  private record Scientific(int sign, long exponent, String digits)
      implements Comparable<Scientific> {
    @Override
    public int compareTo(Scientific other) {
      if (sign != other.sign) {
        return Integer.compare(sign, other.sign);
      }
      return sign
          * (exponent == other.exponent
              ? digits.compareTo(other.digits)
              : Long.compare(exponent, other.exponent));
    }
  }

  private Scientific number() {
    MatchResult parts =
        NUMBER
            .matcher(new String(json, start, end() - start, UTF_8))
            .results()
            .findFirst()
            .orElseThrow();
    String digits = StringUtils.stripStart(parts.group(2) + parts.group(3), "0");
    double power = parts.group(4).isEmpty() ? 0 : Double.parseDouble(parts.group(4));
    return new Scientific(
        digits.isEmpty() ? 0 : parts.group(1).isEmpty() ? 1 : -1,
        (long) Math.max(-LARGEST_EXPONENT, Math.min(power, LARGEST_EXPONENT))
            + digits.length()
            - parts.group(3).length(),
        StringUtils.stripEnd(digits, "0"));
  }
}
