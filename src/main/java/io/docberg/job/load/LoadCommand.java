package io.docberg.job.load;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.ReadOptions;
import io.docberg.job.command.Result;
import io.docberg.job.watch.Watch;
import io.docberg.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The {@code load} command. */
public final class LoadCommand {
  public static final Command COMMAND =
      new Command(
          "load",
          "Load JSON, BSON, CSV, Parquet, ORC or Avro files into Iceberg tables.",
          // An options file may have the sources.
          Optional.of(
              new Command.Operand(
                  ReadOptions.SOURCES.label(), ReadOptions.SOURCES.help(), 0, Integer.MAX_VALUE)),
          LoadOptions.ALL,
          List.of(
              "load docs/examples/users.json.gz --table json.users_raw",
              "load 'changes/*.json.gz' --table json.users_raw --action merge --order-by updatedAt",
              "load dump/ --namespace mongo",
              "load places.geojson --table geo.places_raw --records-at /features",
              "load inbox/ --table ev.events_raw --watch 1m --damaged-files skip --on-drift warn"),
          LoadCommand::run);

  private LoadCommand() {}

  private static void run(JobContext context, Arguments given, Consumer<Result> results) {
    Arguments arguments = LoadOptions.withFile(given, List.of());
    if (arguments.operands().isEmpty()) {
      throw DocbergException.usage(
          "Cannot load: no SOURCE is given. Name a file, a folder or a glob, or list sources in %s.",
          option("options-file"));
    }
    arguments.requireEither("load", LoadOptions.TABLE, LoadOptions.NAMESPACE);
    LoadRequest request = LoadRequest.from(arguments);
    Optional<TableName> table = arguments.find(LoadOptions.TABLE);
    Optional<TableName> view = arguments.find(LoadOptions.VIEW);
    if (table.isEmpty() && view.isPresent()) {
      throw DocbergException.usage(
          "Cannot use %s with %s: each dataset gets a view of its own name.",
          option("view"), option("namespace"));
    }
    if (arguments.has(UnattendedOptions.WATCH)) {
      Watch.Loader arrivals =
          table.isPresent()
              ? Arrivals.intoTable(request, table.get(), view, results)
              : new Arrivals(request, arguments.get(LoadOptions.NAMESPACE), results);
      new Watch(context, request.plans(), arguments.get(UnattendedOptions.WATCH), arrivals).run();
    } else if (table.isPresent()) {
      LoadResult result = Load.run(context, request, table.get(), view);
      results.accept(result);
      if (result.refusal().isPresent()) {
        throw result.refusal().get();
      }
    } else {
      NamespaceLoad.run(context, request, arguments.get(LoadOptions.NAMESPACE), results);
    }
  }
}
