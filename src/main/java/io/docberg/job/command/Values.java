package io.docberg.job.command;

import io.docberg.json.path.JsonPath;
import io.docberg.json.path.PathLists;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers of option values. Each failure says what was expected. */
public final class Values {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) *(?:([kmgt])(i?)b|b)?", Pattern.CASE_INSENSITIVE);

  private Values() {}

  /** {@code 16MB} is 16,000,000 bytes, {@code 16MiB} is 16,777,216, and a bare number is bytes. */
  public static long size(String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (size.matches()) {
      BigDecimal bytes = new BigDecimal(size.group(1));
      if (size.group(2) != null) {
        int power = "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        bytes = bytes.multiply(new BigDecimal(size.group(3).isEmpty() ? 1000 : 1024).pow(power));
      }
      if (bytes.toBigInteger().signum() > 0 && bytes.toBigInteger().bitLength() < Long.SIZE) {
        return bytes.longValue();
      }
    }
    throw new IllegalArgumentException("a size above zero, such as 500000, 16MB or 64MiB");
  }

  /** A size up to {@code largest}, which {@code inWords} gives with any reason. */
  public static long size(String text, long largest, String inWords) {
    long size = size(text);
    if (size > largest) {
      throw new IllegalArgumentException("at most " + inWords);
    }
    return size;
  }

  /** A whole number from zero up. */
  public static int count(String text) {
    if (!text.strip().matches("\\d{1,9}")) {
      throw new IllegalArgumentException("a whole number, 0 or more");
    }
    return Integer.parseInt(text.strip());
  }

  public static Duration duration(String text) {
    Matcher length =
        Pattern.compile("(\\d{1,6}) *([smhd])").matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!length.matches()) {
      throw new IllegalArgumentException("a duration such as 30s, 5m, 12h or 7d");
    }
    return Duration.parse(
        (length.group(2).equals("d") ? "P" : "PT") + length.group(1) + length.group(2));
  }

  public static String name(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("a name");
    }
    return text.strip();
  }

  static boolean bool(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException("true or false");
    };
  }

  /** The path of one value in a document, such as an id or a rank. */
  static JsonPath singularPath(String text) {
    JsonPath path = field(text);
    if (!path.isSingular()) {
      throw new IllegalArgumentException(
          "a path that selects at most one value, such as items[0].sku, which "
              + text.strip()
              + " is not");
    }
    return path;
  }

  static List<JsonPath> paths(String text) {
    return names(text).stream().map(Values::field).toList();
  }

  private static JsonPath field(String text) {
    return JsonPath.parse(text.strip()).requireField();
  }

  static List<String> names(String text) {
    List<String> names = PathLists.split(text);
    if (names.contains("")) {
      throw new IllegalArgumentException("names separated by commas");
    }
    return names;
  }
}
