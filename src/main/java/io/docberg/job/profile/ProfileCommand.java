package io.docberg.job.profile;

import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Result;
import io.docberg.job.command.ScanOptions;
import io.docberg.json.shape.PathProfile;
import java.util.List;
import java.util.function.Consumer;

/** The {@code profile} command. */
public final class ProfileCommand {
  public static final Command COMMAND =
      new Command(
          "profile",
          "List every path of a table's documents, with its types, its fill rate and an example.",
          List.of(ScanOptions.TABLE, ScanOptions.MAX_DEPTH),
          List.of(
              "profile --table json.users_raw",
              "profile --table fhir.chunks --max-depth 4 --output json"),
          ProfileCommand::run);

  private ProfileCommand() {}

  private static void run(JobContext context, Arguments arguments, Consumer<Result> results) {
    List<PathProfile> paths =
        Profile.run(context, arguments.get(ScanOptions.TABLE), ScanOptions.maxDepth(arguments));
    ProfileTree.lines(paths).forEach(results);
  }
}
