package io.docberg.job.history;

import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Option;
import io.docberg.job.command.Result;
import io.docberg.table.TableName;
import java.util.List;
import java.util.function.Consumer;

/** The {@code history} command. */
public final class HistoryCommand {
  private static final Option<TableName> TABLE =
      Option.table("table", "The table whose loads to list.");
  private static final Option<Boolean> FILES =
      Option.flag("files", "Also list the files that each load added to the table's record.");

  private static final Option<String> BRANCH =
      Option.text("branch", "NAME", "List the loads of this branch or tag, in place of main's.");

  public static final Command COMMAND =
      new Command(
          "history",
          "List a table's loads with their receipts, oldest first.",
          List.of(TABLE, FILES, BRANCH),
          List.of(
              "history --table json.users_raw",
              "history --table json.users_raw --files --output json"),
          HistoryCommand::run);

  private HistoryCommand() {}

  private static void run(JobContext context, Arguments arguments, Consumer<Result> results) {
    TableName table = arguments.get(TABLE);
    List<PastLoad> loads =
        PastLoad.of(context, table, arguments.get(FILES), arguments.find(BRANCH));
    if (loads.isEmpty()) {
      context.reporter().warn("No rows of " + table + " came from docberg.");
    }
    loads.forEach(results);
  }
}
