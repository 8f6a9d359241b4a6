package io.docberg.layout.document;

import io.docberg.json.PathStep;
import io.docberg.json.shape.Names;
import io.docberg.table.TableName;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A column beside the document: {@code PATH::TYPE AS NAME} or {@code folder(KEY)::TYPE AS NAME}.
 *
 * @param path into the document; for a folder's value, its key as the one step
 * @param type as the user names it, in lower case and without spaces
 */
public record DocumentColumn(String name, boolean isFolder, List<PathStep> path, String type)
    implements Serializable {
  private static final String MILLISECONDS = "timestamp_ms";
  private static final String SECONDS = "timestamp_s";

  private static final String WORD = "[\\p{L}\\p{M}\\p{N}_$@-]+";
  private static final String QUOTED = "`(?:[^`]|``)++`";
  private static final Pattern STEP =
      Pattern.compile(
          "\\.?(%s|%s)|\\[(\\d{1,9})]|\\[(?:'((?:[^'\\\\]|\\\\.)*+)'|\"((?:[^\"\\\\]|\\\\.)*+)\")]"
              .formatted(WORD + "+", QUOTED));
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?i)\\G\\s*(?:folder\\(\\s*(?<folder>%1$s|%2$s)\\s*\\)|(?:doc:(?!:))?(?<path>(?:%3$s)++))\\s*::\\s*(?<type>\\w+(?:\\s*\\([\\d\\s,]*\\))?)(?:\\s+AS\\s+(?<name>%1$s|%2$s))?\\s*(?<end>,|\\z)"
              .formatted(WORD, QUOTED, STEP.pattern()));

  private static final Map<String, Type> TYPES =
      Map.of(
          "string",
          Types.StringType.get(),
          "boolean",
          Types.BooleanType.get(),
          "int",
          Types.IntegerType.get(),
          "bigint",
          Types.LongType.get(),
          "double",
          Types.DoubleType.get(),
          "date",
          Types.DateType.get(),
          "timestamp",
          Types.TimestampType.withZone(),
          MILLISECONDS,
          Types.TimestampType.withZone(),
          SECONDS,
          Types.TimestampType.withZone());

  /**
   * Reads a list of entries, or {@code none}.
   *
   * @throws IllegalArgumentException with what was expected
   */
  public static List<DocumentColumn> parseAll(String text) {
    List<DocumentColumn> columns = new ArrayList<>();
    if (text.strip().equalsIgnoreCase("none")) {
      return columns;
    }
    int read = 0;
    for (Matcher entry = ENTRY.matcher(text); entry.find(); read = entry.end()) {
      boolean isFolder = entry.group("folder") != null;
      columns.add(
          new DocumentColumn(
              unquote(Objects.requireNonNullElse(entry.group("name"), "")),
              isFolder,
              steps(entry.group(isFolder ? "folder" : "path")),
              typeName(entry.group("type"))));
      if (entry.group("end").isEmpty()) {
        return named(columns, Set.of());
      }
    }
    throw new IllegalArgumentException(
        "auto, or entries such as 'customer.city::string, createdAt::timestamp AS at, folder(dt)::date', which '%s' is not"
            .formatted(text.substring(read).strip()));
  }

  static DocumentColumn ofFolder(String key, String type) {
    return new DocumentColumn("", true, List.of(new PathStep.Member(key)), type);
  }

  /** Gives those without a name the one that {@code flatten} would, and refuses a name twice. */
  static List<DocumentColumn> named(List<DocumentColumn> columns, Set<String> avoided) {
    Iterator<String> usual =
        Names.ofColumns(
                columns.stream()
                    .filter(column -> column.name.isEmpty())
                    .map(DocumentColumn::words)
                    .toList(),
                avoided)
            .iterator();
    Set<String> taken = new HashSet<>();
    List<DocumentColumn> named = new ArrayList<>();
    for (DocumentColumn column : columns) {
      String name = column.name.isEmpty() ? usual.next() : column.name;
      if (!taken.add(name.toLowerCase(Locale.ROOT))
          || DocumentTable.RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException(
            "AS and another name after %s, since %s is taken".formatted(column.expression(), name));
      }
      named.add(column.withName(name));
    }
    return named;
  }

  static List<PathStep> steps(String path) {
    return STEP.matcher(path)
        .results()
        .<PathStep>map(
            step ->
                step.group(2) != null
                    ? new PathStep.Element(Integer.parseInt(step.group(2)))
                    : new PathStep.Member(
                        step.group(1) != null
                            ? unquote(step.group(1))
                            : StringEscapeUtils.unescapeJava(
                                Objects.requireNonNullElse(step.group(3), step.group(4)))))
        .toList();
  }

  DocumentColumn withName(String other) {
    return new DocumentColumn(other, isFolder, path, type);
  }

  Type icebergType() {
    return TYPES.containsKey(type) ? TYPES.get(type) : Types.fromPrimitiveString(type);
  }

  /**
   * If it takes a number for a time, the digits from that number's unit to microseconds; else 0.
   */
  int epochDigits() {
    return type.equals(SECONDS) ? 6 : type.equals(MILLISECONDS) ? 3 : 0;
  }

  /** The key of the folders that it takes its value from. */
  String folder() {
    return words().get(0);
  }

  /** The entry without its name. */
  String expression() {
    String place =
        isFolder
            ? "folder(" + quote(folder()) + ")"
            : path.stream()
                .map(
                    step ->
                        step instanceof PathStep.Element element
                            ? "[" + element.index() + "]"
                            : member(((PathStep.Member) step).key()))
                .collect(Collectors.joining());
    return Strings.CS.removeStart(place, ".") + "::" + type;
  }

  @Override
  public String toString() {
    return expression() + " AS " + quote(name);
  }

  public static String describe(List<DocumentColumn> columns) {
    return columns.isEmpty()
        ? "none"
        : columns.stream().map(DocumentColumn::toString).collect(Collectors.joining(", "));
  }

  private List<String> words() {
    return path.stream()
        .map(
            step ->
                step instanceof PathStep.Member member
                    ? member.key()
                    : String.valueOf(((PathStep.Element) step).index()))
        .toList();
  }

  private static String typeName(String text) {
    String type = text.replaceAll("\\s", "").toLowerCase(Locale.ROOT).replace("varchar", "string");
    Matcher decimal = Pattern.compile("decimal\\(([1-9]\\d?),(\\d\\d?)\\)").matcher(type);
    if (TYPES.containsKey(type)
        || (decimal.matches()
            && Integer.parseInt(decimal.group(1)) <= 38
            && Integer.parseInt(decimal.group(2)) <= Integer.parseInt(decimal.group(1)))) {
      return type;
    }
    throw new IllegalArgumentException(
        "string, boolean, int, bigint, double, decimal(p,s), date, timestamp, timestamp_ms or timestamp_s in place of "
            + text);
  }

  private static String member(String key) {
    return key.matches("[A-Za-z_]\\w*")
        ? "." + key
        : "['" + key.replaceAll("['\\\\]", "\\\\$0") + "']";
  }

  private static String quote(String name) {
    return name.matches("\\w+") ? name : TableName.quote(name);
  }

  private static String unquote(String name) {
    return name.startsWith("`") ? TableName.parts(name).get(0) : name;
  }
}
