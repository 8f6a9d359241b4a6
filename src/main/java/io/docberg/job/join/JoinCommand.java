package io.docberg.job.join;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Option;
import io.docberg.job.command.StorageOptions;
import io.docberg.table.TableName;
import java.util.List;
import java.util.Optional;

/** The {@code join} command. */
public final class JoinCommand {
  public static final Option<TableName> TABLE =
      Option.table("table", "The chunk table, in place of a PATH.");
  public static final Option<String> TO = Option.text("to", "PATH", "The folder to write.");
  public static final Option<Boolean> OVERWRITE =
      Option.flag("overwrite", "Replace all that the folder holds.");

  public static final Command COMMAND =
      new Command(
          "join",
          "Put chunks back together into documents, as NDJSON files.",
          Optional.of(new Command.Operand("PATH", "A folder that `split --to` wrote.", 0, 1)),
          Option.all(List.of(TABLE, TO, OVERWRITE), StorageOptions.ALL),
          List.of(
              "join --table fhir.chunks --to out/bundles",
              "join s3a://bucket/chunks --to out/prices"),
          (context, arguments, results) -> results.accept(run(context, arguments)));

  private JoinCommand() {}

  private static JoinReceipt run(JobContext context, Arguments arguments) {
    if (arguments.has(TABLE) == !arguments.operands().isEmpty()) {
      throw DocbergException.usage("Cannot join: give either --table or the path of the chunks.");
    }
    JoinRequest request = JoinRequest.from(arguments);
    return arguments.has(TABLE)
        ? Join.table(context, arguments.get(TABLE), request)
        : Join.files(context, arguments.operands().get(0), request);
  }
}
