package io.docberg.table.rules;

/** What a command is about to do to a table. */
public enum Write {
  APPEND("load"),
  MERGE("load"),
  /** Replaces all rows. */
  OVERWRITE("load"),
  /** Replaces the rows that match a predicate. */
  OVERWRITE_WHERE("load"),
  REGISTER("register files in"),
  ALTER("alter"),
  MAINTAIN("maintain"),
  ERASE("erase from");

  private final String verb;

  Write(String verb) {
    this.verb = verb;
  }

  /** Completes "Cannot ... the table". */
  String verb() {
    return verb;
  }
}
