package io.docberg.layout.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.Document;
import io.docberg.json.FieldPath;
import io.docberg.json.JsonText;
import io.docberg.table.merge.Sequence;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What makes a record of a plain merge a delete: a value in a field.
 *
 * @param value the text of a string, or the JSON of anything else
 */
public record DeleteMarker(String field, String value) implements Serializable {
  /**
   * Reads {@code FIELD=VALUE}.
   *
   * @throws IllegalArgumentException with what was expected
   */
  public static DeleteMarker parse(String text) {
    String[] sides = text.split("=", 2);
    if (sides.length < 2 || sides[0].isBlank()) {
      throw new IllegalArgumentException("a field and a value, such as deleted=true");
    }
    return new DeleteMarker(
        sides[0].strip(), StringUtils.unwrap(StringUtils.unwrap(sides[1].strip(), '"'), '\''));
  }

  /** For a document that is a delete, the {@link Sequence} of its tombstone. */
  Function<Document, Optional<String>> open(@Nullable String orderBy) {
    FieldPath marker = new FieldPath(field);
    Optional<FieldPath> rank = Optional.ofNullable(orderBy).map(FieldPath::new);
    byte[] quoted = JsonText.quote(value);
    List<String> spellings = List.of(value, new String(quoted, UTF_8));
    return document ->
        jsonAt(marker, document)
            .filter(spellings::contains)
            .map(deleted -> Sequence.ofTombstone(rank.flatMap(path -> jsonAt(path, document))));
  }

  private static Optional<String> jsonAt(FieldPath path, Document document) {
    byte[] json = document.bytes();
    int at = path.find(json, document.length());
    return at == JsonText.ABSENT
        ? Optional.empty()
        : Optional.of(
            new String(json, at, JsonText.valueEnd(json, at, document.length()) - at, UTF_8));
  }
}
