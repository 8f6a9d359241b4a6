package io.docberg.table.rules;

import io.docberg.json.path.JsonPath;
import io.docberg.json.path.PathLists;
import java.io.Serializable;

/**
 * What makes a record of a plain merge a delete: a value in a field.
 *
 * @param value the text of a string, or the JSON of anything else
 */
public record DeleteMarker(JsonPath field, String value) implements Serializable {
  /**
   * Reads {@code FIELD=VALUE}.
   *
   * @throws IllegalArgumentException with what was expected
   */
  public static DeleteMarker parse(String text) {
    int equals = PathLists.indexOf(text, "=", 0);
    if (equals < 0 || text.substring(0, equals).isBlank()) {
      throw new IllegalArgumentException("a field and a value, such as deleted=true");
    }
    String value = text.substring(equals + 1).strip();
    return new DeleteMarker(
        JsonPath.parse(text.substring(0, equals).strip()),
        value.matches("(?s)\".*\"|'.*'") ? value.substring(1, value.length() - 1) : value);
  }

  /** What {@link #parse} reads back. */
  @Override
  public String toString() {
    return field + "=" + (value.matches("[\\w.-]+") ? value : "'" + value + "'");
  }
}
