package io.docberg.job.load;

import io.docberg.error.DocbergException;
import io.docberg.ingest.LoadTarget;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Result;
import io.docberg.job.watch.DoneFiles;
import io.docberg.job.watch.Watch;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.dataset.Dataset;
import io.docberg.source.dataset.Datasets;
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
interface Arrivals extends Watch.Loader {

  /** All files go into one table. */
  final class IntoTable implements Arrivals {
    private final LoadRequest request;
    private final Optional<TableName> view;
    private final Consumer<Result> results;
    private final DoneFiles done;

    IntoTable(
        LoadRequest request, TableName table, Optional<TableName> view, Consumer<Result> results) {
      Load.requireApart(table, view);
      this.request = request;
      this.view = view;
      this.results = results;
      this.done = new DoneFiles(request.plan().writing(), table);
    }

    @Override
    public void load(JobContext context, Storage storage, Listing listing) {
      List<SourceFile> files = listing.unordered();
      done.stillHold(context);
      if (!files.isEmpty()) {
        done.news(files)
            .ifPresent(
                news ->
                    done.add(
                        news, Load.run(context, storage, request, news, view).receipt(), results));
      }
    }
  }

  /** Each dataset goes into its own. */
  final class IntoNamespace implements Arrivals {
    private final LoadRequest request;
    private final Function<String, TableName> namespace;
    private final Consumer<Result> results;
    private Map<String, DoneFiles> byDataset = Map.of();

    /** The last listing that was loaded whole. Dividing it again would unpack its archives. */
    private List<SourceFile> finished = List.of();

    private boolean awaitedArchive;

    IntoNamespace(
        LoadRequest request, Function<String, TableName> namespace, Consumer<Result> results) {
      this.request = request;
      this.namespace = namespace;
      this.results = results;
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
                    export.requestFor(dataset.name()).plan().writing(), export.tableOf(dataset)));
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
            result
                .load()
                .ifPresent(
                    load ->
                        Objects.requireNonNull(present.get(result.dataset()))
                            .add(
                                Objects.requireNonNull(news.get(result.dataset())),
                                load.receipt(),
                                results));
          });
      NamespaceLoad.requireNone(failures, datasets.size(), false);
    }
  }
}
