package io.docberg.job.flatten;

import io.docberg.job.command.DeclaredResult;
import io.docberg.job.command.Fields;
import io.docberg.table.TableName;

/**
 * The SQL that makes one flat table, without a closing semicolon.
 *
 * @param path the JSON path of the values that are its rows
 */
public record FlatStatement(TableName table, String path, String sql) implements DeclaredResult {
  public static final Fields<FlatStatement> FIELDS =
      new Fields<FlatStatement>()
          .text("table", FlatStatement::table)
          .text("path", FlatStatement::path)
          .text("sql", FlatStatement::sql);

  @Override
  public String text() {
    return sql + ";\n";
  }
}
