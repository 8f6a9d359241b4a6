package io.docberg.job.command;

import java.util.Map;
import java.util.Optional;

/** One answer of a command, such as a receipt. */
public interface Result {
  /**
   * The answer for programs, in order: a line of {@code --output json} or a row of a SQL result.
   * Values are strings, numbers, booleans, nulls, and lists and maps of these.
   */
  Map<String, Object> fields();

  /** The answer for people, without a closing line break. */
  String text();

  /** A command to try next, as a shell takes it but without the program's name. */
  default Optional<String> suggestion() {
    return Optional.empty();
  }

  /** A line that only people see, such as a table's header. */
  static Result caption(String text) {
    return new Line(Map.of(), text);
  }

  /** An answer that is no more than its two forms. */
  record Line(Map<String, Object> fields, String text) implements Result {}
}
