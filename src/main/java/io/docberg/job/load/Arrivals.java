package io.docberg.job.load;

import io.docberg.error.DocbergException;
import io.docberg.ingest.LoadTarget;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Result;
import io.docberg.job.watch.DoneFiles;
import io.docberg.job.watch.Watch;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.dataset.Datasets;
import io.docberg.source.dataset.Datasets.Dataset;
import io.docberg.source.list.Listing;
import io.docberg.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Takes what is new in each of a watcher's listings into its table or tables. */
final class Arrivals implements Watch.Loader {
  private final LoadRequest request;
  private final Function<String, TableName> namespace;
  private final Consumer<Result> results;
  private Map<String, DoneFiles> byDataset = Map.of();

  /** The last listing that was loaded whole. Dividing it again would unpack its archives. */
  private List<SourceFile> finished = List.of();

  private boolean awaitedArchive;

  /** Each dataset goes into a table of its own. */
  Arrivals(LoadRequest request, Function<String, TableName> namespace, Consumer<Result> results) {
    this.request = request;
    this.namespace = namespace;
    this.results = results;
  }

  /** All files go into one table. */
  static Watch.Loader intoTable(
      LoadRequest request, TableName table, Optional<TableName> view, Consumer<Result> results) {
    Load.requireApart(table, view);
    DoneFiles done = new DoneFiles(request.plan().writing(), table);
    return (context, storage, listing) -> {
      List<SourceFile> files = listing.unordered();
      done.stillHold(context);
      Optional<LoadTarget> news = files.isEmpty() ? Optional.empty() : done.news(files);
      news.ifPresent(
          load ->
              done.add(load, Load.run(context, storage, request, load, view).receipt(), results));
    };
  }

  @Override
  public void load(JobContext context, Storage storage, Listing listing) {
    List<SourceFile> files = listing.unordered();
    if (files.isEmpty()
        || (files.equals(finished)
            && awaitedArchive == Datasets.awaitsArchive(listing)
            && byDataset.values().stream().allMatch(done -> done.stillHold(context)))) {
      return;
    }
    finished = List.of();
    NamespaceLoad export = new NamespaceLoad(context, storage, request, namespace);
    export.divide(listing, true, results, datasets -> loadNews(context, export, datasets));
    finished = files;
    awaitedArchive = Datasets.awaitsArchive(listing);
  }

  private void loadNews(JobContext context, NamespaceLoad export, List<Dataset> datasets) {
    Map<String, DoneFiles> present = new HashMap<>();
    Map<String, LoadTarget> news = new HashMap<>();
    for (Dataset dataset : datasets) {
      DoneFiles done =
          byDataset.getOrDefault(
              dataset.name(),
              new DoneFiles(
                  export.requestFor(dataset.name()).plan().writing(),
                  export.tableOf(dataset.name())));
      present.put(dataset.name(), done);
      done.stillHold(context);
      done.news(dataset.files()).ifPresent(load -> news.put(dataset.name(), load));
    }
    byDataset = present;
    List<DocbergException> failures = new ArrayList<>();
    export.loadAll(
        datasets.stream().filter(dataset -> news.containsKey(dataset.name())).toList(),
        dataset -> Objects.requireNonNull(news.get(dataset.name())),
        result -> {
          result.failure().ifPresent(failures::add);
          DoneFiles done = Objects.requireNonNull(present.get(result.dataset()));
          LoadTarget target = Objects.requireNonNull(news.get(result.dataset()));
          result.load().ifPresent(load -> done.add(target, load.receipt(), results));
        });
    NamespaceLoad.requireNone(failures, datasets.size(), false);
  }
}
