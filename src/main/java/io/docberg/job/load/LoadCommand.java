package io.docberg.job.load;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.ReadOptions;
import io.docberg.job.command.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The {@code load} command. */
public final class LoadCommand {
  public static final Command COMMAND =
      new Command(
          "load",
          "Load JSON, BSON, CSV, Parquet, ORC or Avro files into Iceberg tables.",
          Optional.of(ReadOptions.SOURCES),
          LoadOptions.ALL,
          List.of(
              "load docs/examples/users.json.gz --table json.users_raw",
              "load 'changes/*.json.gz' --table json.users_raw --action merge --order-by updatedAt",
              "load dump/ --namespace mongo",
              "load places.geojson --table geo.places_raw --records-at /features"),
          LoadCommand::run);

  private LoadCommand() {}

  private static void run(JobContext context, Arguments arguments, Consumer<Result> results) {
    arguments.requireEither("load", LoadOptions.TABLE, LoadOptions.NAMESPACE);
    LoadRequest request = LoadRequest.from(arguments);
    if (arguments.has(LoadOptions.TABLE)) {
      LoadResult result =
          Load.run(
              context, request, arguments.get(LoadOptions.TABLE), arguments.find(LoadOptions.VIEW));
      results.accept(result);
      if (result.refusal().isPresent()) {
        throw result.refusal().get();
      }
    } else if (arguments.has(LoadOptions.VIEW)) {
      throw DocbergException.usage(
          "Cannot use %s with %s: each dataset gets a view of its own name.",
          option("view"), option("namespace"));
    } else {
      NamespaceLoad.run(context, request, arguments.get(LoadOptions.NAMESPACE), results);
    }
  }
}
