package io.docberg.job.maintain;

import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Option;
import io.docberg.job.command.Result;
import io.docberg.job.command.Values;
import io.docberg.table.TableName;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The {@code maintain} command. */
public final class MaintainCommand {
  public static final Option<TableName> TABLE =
      Option.table("table", "The table to maintain, with its rejects.");

  public static final Option<Function<String, TableName>> NAMESPACE =
      Option.of(
          "namespace",
          "NAMESPACE",
          "Maintain every table in this namespace that docberg has written.",
          TableName::namespace);

  public static final Option<Duration> OLDER_THAN =
      Option.of(
              "older-than",
              "DURATION",
              "The age from which tombstones, snapshots, old metadata and orphans go.",
              Values::duration)
          .orElse("7d");

  public static final Option<Boolean> DRY_RUN =
      Option.flag("dry-run", "Count what would go, but change nothing.");

  public static final Command COMMAND =
      new Command(
          "maintain",
          "Compact a table, and delete the snapshots and files that it no longer needs.",
          List.of(TABLE, NAMESPACE, OLDER_THAN, DRY_RUN),
          List.of("maintain --table json.users_raw", "maintain --namespace mongo --older-than 12h"),
          MaintainCommand::run);

  private MaintainCommand() {}

  private static void run(JobContext context, Arguments arguments, Consumer<Result> results) {
    arguments.requireEither("maintain", TABLE, NAMESPACE);
    MaintainRequest request = MaintainRequest.from(arguments);
    if (request.dryRun()) {
      context.reporter().warn("This is a dry run: it counts what would go, and changes nothing.");
    }
    if (arguments.has(TABLE)) {
      Maintain.table(context, request, arguments.get(TABLE), results);
    } else {
      Maintain.namespace(context, request, arguments.get(NAMESPACE), results);
    }
  }
}
