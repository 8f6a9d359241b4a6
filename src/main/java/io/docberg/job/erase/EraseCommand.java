package io.docberg.job.erase;

import io.docberg.job.command.Command;
import io.docberg.job.command.Option;
import io.docberg.table.TableName;
import java.util.List;

/** The {@code erase} command. */
public final class EraseCommand {
  public static final Option<TableName> TABLE =
      Option.table("table", "The document table to erase from.");
  public static final Option<String> WHERE =
      Option.text(
          "where",
          "PREDICATE",
          "The documents to erase, in Spark SQL. A value compared with a hashed field is hashed first.");
  public static final Option<Boolean> DRY_RUN =
      Option.flag("dry-run", "Count what would go, but change nothing.");

  public static final Command COMMAND =
      new Command(
          "erase",
          "Remove documents for good from a table, its rejects, its flat tables and all their history.",
          List.of(TABLE, WHERE, DRY_RUN),
          List.of(
              "erase --table json.users_raw --where \"id = '42'\"",
              "erase --table json.users_raw --where \"get_json_object(doc, '$.email') = 'someone@example.com'\" --dry-run"),
          (context, arguments, results) ->
              results.accept(Erase.run(context, EraseRequest.from(arguments))));

  private EraseCommand() {}
}
