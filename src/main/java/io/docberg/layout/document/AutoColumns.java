package io.docberg.layout.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.JsonText;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.Selector;
import io.docberg.records.columnar.FolderValue;
import io.docberg.text.NumberText;
import io.docberg.text.TimeText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.collections4.ListUtils;

/** Chooses the columns beside the document from the first records. */
final class AutoColumns {
  private static final int SAMPLE = 1000;
  private static final int MOST = 32;
  private static final int DEEPEST = 8;
  private static final int MOST_PATHS = 100_000;

  private final Map<List<Selector>, Map<String, Integer>> types = new LinkedHashMap<>();
  private final NumberText number = new NumberText();
  private final TimeText time = new TimeText();
  private int records;

  /** Takes a normalized document, and gives false once there are enough. */
  boolean add(byte[] json, int length) {
    note(new JsonText().reset(json, 0, length), List.of());
    return ++records < SAMPLE;
  }

  /** The scalar paths outside arrays that most records fill with one type, the shallowest first. */
  List<DocumentColumn> paths() {
    List<DocumentColumn> columns = new ArrayList<>();
    types.forEach(
        (path, counts) ->
            usual(counts)
                .ifPresent(
                    type -> columns.add(new DocumentColumn("", false, JsonPath.of(path), type))));
    return columns.stream()
        .filter(column -> !column.path().equals(JsonPath.parse(DocumentTable.ID)))
        .sorted(Comparator.comparing(column -> column.path().segments().size()))
        .limit(MOST)
        .toList();
  }

  /**
   * Those paths, and the keys of the files' folders as dates, integers or text. A present column of
   * a folder that the files do not show stays, since no document has its values.
   */
  static List<DocumentColumn> choose(
      List<DocumentColumn> paths, Collection<String> files, List<DocumentColumn> present) {
    AutoColumns reader = new AutoColumns();
    Map<String, String> folders = new LinkedHashMap<>();
    for (String file : files) {
      FolderValue.anywhereIn(file)
          .forEach(
              (key, value) ->
                  value.ifPresent(
                      text ->
                          folders.merge(
                              key,
                              reader.typeOfFolder(text),
                              (one, other) -> one.equals(other) ? one : "string")));
    }
    List<DocumentColumn> kept =
        present.stream()
            .filter(column -> column.isFolder() && !folders.containsKey(column.folder()))
            .toList();
    Set<String> taken = new HashSet<>(DocumentTable.RESERVED);
    kept.forEach(column -> taken.add(column.name()));
    List<DocumentColumn> ofFolders =
        ListUtils.union(
            kept,
            DocumentColumn.named(
                folders.entrySet().stream()
                    .map(folder -> DocumentColumn.ofFolder(folder.getKey(), folder.getValue()))
                    .toList(),
                taken));
    ofFolders.forEach(column -> taken.add(column.name()));
    return ListUtils.union(DocumentColumn.named(paths, taken), ofFolders);
  }

  private void note(JsonText json, List<Selector> path) {
    byte first = json.peek();
    if (first == '{' && path.size() < DEEPEST) {
      for (boolean more = json.enter(); more; more = json.more()) {
        json.readKey();
        note(json, ListUtils.union(path, List.of(new Selector.Name(json.string()))));
      }
      return;
    }
    String type;
    if (first == '"') {
      json.readString();
      type = typeOfText(json.text(), json.from(), json.to());
    } else {
      json.readJson();
      boolean isNumber = number.scan(json.text(), json.from(), json.to());
      type =
          !isNumber
              ? (first == 't' || first == 'f' ? "boolean" : "")
              : number.isIntegral() && number.toLong() != null ? "bigint" : "double";
    }
    // An object that is used as a map has no end of paths.
    if (!type.isEmpty()
        && !path.isEmpty()
        && (types.size() < MOST_PATHS || types.containsKey(path))) {
      types.computeIfAbsent(path, unseen -> new HashMap<>()).merge(type, 1, Integer::sum);
    }
  }

  private String typeOfText(byte[] text, int from, int to) {
    if (!time.scan(text, from, to) || !time.fitsMicroseconds()) {
      return "string";
    }
    return to - from == "2026-03-12".length() ? "date" : "timestamp";
  }

  private String typeOfFolder(String value) {
    byte[] text = value.getBytes(UTF_8);
    // A month such as 03 is a number here, where in a record it would be a code.
    return value.matches("\\d{1,2}|[1-9]\\d{0,17}") ? "bigint" : typeOfText(text, 0, text.length);
  }

  /** The wider of two types takes the values of the narrower too. */
  private Optional<String> usual(Map<String, Integer> counts) {
    for (List<String> widening :
        List.of(
            List.of("bigint", "double"),
            List.of("date", "timestamp"),
            List.of("date", "string"),
            List.of("timestamp", "string"))) {
      if (counts.keySet().containsAll(widening)) {
        counts.merge(widening.get(1), counts.remove(widening.get(0)), Integer::sum);
      }
    }
    return counts.entrySet().stream()
        .filter(count -> 2 * count.getValue() > records)
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
