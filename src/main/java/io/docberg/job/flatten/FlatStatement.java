package io.docberg.job.flatten;

import io.docberg.job.command.Fields;
import io.docberg.job.command.Result;
import io.docberg.table.TableName;
import java.util.Map;

/**
 * The SQL that makes one flat table, without a closing semicolon.
 *
 * @param path the JSON path of the values that are its rows
 */
public record FlatStatement(TableName table, String path, String sql) implements Result {
  public static final Fields<FlatStatement> FIELDS =
      new Fields<FlatStatement>()
          .text("table", FlatStatement::table)
          .text("path", FlatStatement::path)
          .text("sql", FlatStatement::sql);

  @Override
  public Map<String, Object> fields() {
    return FIELDS.values(this);
  }

  @Override
  public String text() {
    return sql + ";\n";
  }
}
