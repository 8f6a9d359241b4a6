package io.docberg.job.flatten;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Option;
import io.docberg.job.command.Result;
import io.docberg.job.command.ScanOptions;
import io.docberg.json.shape.SqlDialect;
import io.docberg.table.TableName;
import java.util.List;
import java.util.function.Consumer;

/** The {@code flatten} command. */
public final class FlattenCommand {
  public static final Option<TableName> INTO =
      Option.table("into", "The table for the documents' rows. Each array gets a table beside it.");
  public static final Option<SqlDialect> PRINT_SQL =
      Option.choice(
          "print-sql", SqlDialect.class, "Print SQL that flattens the table, and write nothing.");
  public static final Option<Boolean> REBUILD =
      Option.flag(
          "rebuild", "Do all documents again, not only those that changed since the last run.");

  public static final Command COMMAND =
      new Command(
          "flatten",
          "Turn documents or chunks into tables of plain columns, one table for each array.",
          List.of(ScanOptions.TABLE, INTO, PRINT_SQL, ScanOptions.MAX_DEPTH, REBUILD),
          List.of(
              "flatten --table fhir.chunks --into fhir.bundle",
              "flatten --table json.users_raw --print-sql snowflake"),
          FlattenCommand::run);

  private FlattenCommand() {}

  private static void run(JobContext context, Arguments arguments, Consumer<Result> results) {
    arguments.requireEither("flatten", INTO, PRINT_SQL);
    FlattenRequest request = FlattenRequest.from(arguments);
    if (arguments.has(INTO)) {
      Flatten.into(context, request, arguments.get(INTO)).forEach(results);
    } else if (request.rebuild()) {
      throw DocbergException.usage(
          "Cannot use %s with %s: the printed SQL always does all documents.",
          option("rebuild"), option("print-sql"));
    } else {
      Flatten.sql(context, request, arguments.get(PRINT_SQL)).forEach(results);
    }
  }
}
