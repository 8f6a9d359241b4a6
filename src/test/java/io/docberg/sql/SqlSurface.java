package io.docberg.sql;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.StructField;

/** Each statement's arguments, and its answer's columns with their places, as lines of text. */
public final class SqlSurface {
  private SqlSurface() {}

  public static List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Procedure procedure : Procedure.values()) {
      String argument = "argument " + procedure.title() + " ";
      procedure
          .command()
          .operand()
          .ifPresent(any -> lines.add(argument + procedure.parameter("source")));
      for (var option : procedure.command().options()) {
        String alias = procedure.spelling(option.sqlName());
        lines.add(argument + procedure.parameter(option.sqlName()));
        lines.add(
            argument
                + alias
                + (alias.equals(option.sqlName()) ? "" : " for " + procedure.parameter(alias)));
      }
      int place = 0;
      for (StructField column : procedure.columns().schema().fields()) {
        lines.add(
            "column %s %02d %s %s"
                .formatted(
                    procedure.title(), ++place, column.name(), column.dataType().simpleString()));
      }
    }
    return lines;
  }
}
