package io.docberg.layout.typed.convert;

import io.docberg.error.Message;
import java.nio.charset.StandardCharsets;
import org.apache.iceberg.types.Type;

/** A value that its column cannot hold. It learns the column's path on its way out of a record. */
public final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int SHOWN_BYTES = 60;

  private final Message problem;
  private final boolean unknownColumn;
  private String path = "";

  private Misfit(Message problem, boolean unknownColumn) {
    super(null, null, false, false);
    this.problem = problem;
    this.unknownColumn = unknownColumn;
  }

  public Misfit(String problem) {
    this(Message.of(problem), false);
  }

  /** The text between {@code from} and {@code to} is no value of the type. */
  static Misfit of(byte[] text, int from, int to, Type type, Message remedy) {
    String shown = new String(text, from, Math.min(to - from, SHOWN_BYTES), StandardCharsets.UTF_8);
    return new Misfit(
        Message.of(
            "%s%s does not fit %s%s%s",
            shown.isEmpty() ? "empty text" : shown.replaceAll("\\p{Cntrl}", " "),
            to - from > SHOWN_BYTES ? "..." : "",
            describe(type),
            remedy.equals(Message.EMPTY) ? "" : "; ",
            remedy),
        false);
  }

  static Misfit required() {
    return new Misfit("it is required, but is null or missing");
  }

  /** The table has no column for the value, which fails the load and not just the record. */
  static Misfit unknownColumn(String name) {
    return new Misfit(Message.of("the table has no such column"), true).within(name);
  }

  public static String describe(Type type) {
    return switch (type.typeId()) {
      case STRUCT -> "a struct";
      case LIST -> "an array";
      case MAP -> "a map";
      default -> type.toString().replace(" ", "");
    };
  }

  /** Notes that the value lies in this column or member. */
  Misfit within(String name) {
    path = name + (path.isEmpty() || path.startsWith("[") ? "" : ".") + path;
    return this;
  }

  /** Notes that the value lies at this position of an array. */
  Misfit at(int index) {
    return within("[" + index + "]");
  }

  public boolean isUnknownColumn() {
    return unknownColumn;
  }

  public String path() {
    return path;
  }

  public Message reason() {
    return path.isEmpty() ? problem : Message.of("column %s: %s", path, problem);
  }

  @Override
  public String getMessage() {
    return problem.toString();
  }
}
