package io.docberg.layout.flat;

import io.docberg.json.shape.FlatColumn;
import io.docberg.json.shape.NamedColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Finds the columns of a flat table under the names that they have now, since a user may rename
 * them with any engine. A column is known by its comment, which says what it holds.
 */
final class RenamedColumns {
  private final List<NestedField> present;

  /** By a column's id, all that it has been. */
  private final Map<Integer, Set<NestedField>> versions;

  RenamedColumns(Table table) {
    this.present = table.schema().columns();
    this.versions =
        table.schemas().values().stream()
            .flatMap(schema -> schema.columns().stream())
            .collect(Collectors.groupingBy(NestedField::fieldId, Collectors.toSet()));
  }

  /** The name of a generated column, whose comment no other has. */
  String nameOf(FlatColumn generated) {
    return present.stream()
        .filter(field -> hasBeen(field, then -> generated.comment().equals(then.doc())))
        .map(NestedField::name)
        .findFirst()
        .orElse(generated.name());
  }

  /** Some {@link NamedColumn#note}s by the names of today, in place of those of their run. */
  Map<String, String> rekey(Map<String, String> notes) {
    Map<String, String> unmatched = new TreeMap<>(notes);
    Map<String, String> byName = new TreeMap<>();
    // The columns of one path share a comment, so names come first. Not every catalog keeps old
    // ones.
    List<BiPredicate<NestedField, Map.Entry<String, String>>> tests =
        List.of(
            (field, note) -> field.name().equals(note.getKey()) && fits(field, note.getValue()),
            (field, note) ->
                hasBeen(
                    field,
                    then -> then.name().equals(note.getKey()) && fits(then, note.getValue())),
            (field, note) -> fits(field, note.getValue()));
    for (BiPredicate<NestedField, Map.Entry<String, String>> test : tests) {
      for (NestedField field : present) {
        if (!byName.containsKey(field.name())) {
          unmatched.entrySet().stream()
              .filter(note -> test.test(field, note))
              .map(Map.Entry::getKey)
              .findFirst()
              .ifPresent(noted -> byName.put(field.name(), unmatched.remove(noted)));
        }
      }
    }
    unmatched.forEach(byName::putIfAbsent);
    return byName;
  }

  private boolean hasBeen(NestedField field, Predicate<NestedField> test) {
    return versions.getOrDefault(field.fieldId(), Set.of(field)).stream().anyMatch(test);
  }

  private static boolean fits(NestedField field, String note) {
    return note.endsWith(" " + field.doc())
        && FlatSchema.typeOf(field)
            .equals(Optional.of(NamedColumn.parse(field.name(), note).type()));
  }
}
