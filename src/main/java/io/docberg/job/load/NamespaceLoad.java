package io.docberg.job.load;

import com.google.common.util.concurrent.Uninterruptibles;
import io.docberg.error.DocbergException;
import io.docberg.error.DocbergException.Fault;
import io.docberg.error.Message;
import io.docberg.ingest.IngestRequest;
import io.docberg.ingest.RejectsTable;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Result;
import io.docberg.job.load.Summary.DatasetResult;
import io.docberg.layout.document.DocumentTable;
import io.docberg.source.Dataset;
import io.docberg.source.Datasets;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.table.Action;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;

/** Loads a whole export: a table and a view for each dataset, several datasets at a time. */
public final class NamespaceLoad {
  private static final int MOST_AT_ONCE = 32;

  /** The faults by what they ask of the user; the first that any dataset has is the export's. */
  private static final List<Fault> GRAVEST_FIRST = List.of(Fault.OTHER, Fault.DATA, Fault.USAGE);

  private NamespaceLoad() {}

  /**
   * Loads every dataset, whichever fail, and then fails if any did.
   *
   * @param namespace gives the full name of a table in the namespace
   * @param results takes each dataset's receipt or error, in the order of their names
   */
  public static void run(
      JobContext context,
      LoadRequest request,
      Function<String, TableName> namespace,
      Consumer<Result> results) {
    try (Storage storage = new Storage(context.hadoop().get(), request.s3());
        Datasets export =
            new Datasets(
                storage,
                request.format(),
                context.spark().sparkContext().isLocal(),
                context.reporter()::warn)) {
      List<Dataset> datasets = export.find(request.sources());
      if (datasets.isEmpty()) {
        throw DocbergException.usage(
            "Cannot load %s: it holds no data file. Check the path.",
            String.join(", ", request.sources()));
      }
      requireRoomForRejects(datasets);
      Summary summary = new Summary(datasets, results);
      // One dataset plans or commits on the driver while another's tasks have the cores.
      int threads = Math.min(context.spark().sparkContext().defaultParallelism() + 1, MOST_AT_ONCE);
      ExecutorService pool = Executors.newFixedThreadPool(threads);
      try {
        Map<String, Future<DatasetResult>> loads = new HashMap<>();
        datasets.stream()
            .sorted(Comparator.comparingLong(NamespaceLoad::size).reversed())
            .forEach(
                dataset ->
                    loads.put(
                        dataset.name(),
                        pool.submit(() -> load(context, storage, request, dataset, namespace))));
        for (Dataset dataset : datasets) {
          summary.add(Objects.requireNonNull(loads.get(dataset.name())).get());
        }
      } catch (InterruptedException e) {
        throw DocbergException.cancelled(e);
      } catch (ExecutionException e) {
        throw DocbergException.explain("load the export", e);
      } finally {
        pool.shutdownNow();
        Uninterruptibles.awaitTerminationUninterruptibly(pool);
      }
      if (request.action() == Action.OVERWRITE) {
        warnOfGoneDatasets(context, datasets, namespace);
      }
      requireNone(summary.finish(), datasets.size(), request.dryRun());
    }
  }

  private static DatasetResult load(
      JobContext context,
      Storage storage,
      LoadRequest request,
      Dataset dataset,
      Function<String, TableName> namespace) {
    TableName table = namespace.apply(dataset.name() + DocumentTable.RAW_SUFFIX);
    Optional<TableName> view = Optional.of(namespace.apply(dataset.name()));
    try {
      IngestRequest ingest = request.into(table, dataset.files());
      // An empty collection is an empty table, unless that would cost rows.
      boolean harmless = request.action() == Action.OVERWRITE && hasNoRows(context, request, table);
      LoadResult result =
          Load.run(context, storage, request, harmless ? ingest.allowingEmpty() : ingest, view);
      return new DatasetResult(dataset.name(), table, Optional.of(result), result.refusal());
    } catch (DocbergException failure) {
      return new DatasetResult(dataset.name(), table, Optional.empty(), Optional.of(failure));
    }
  }

  private static boolean hasNoRows(JobContext context, LoadRequest request, TableName name) {
    Catalogs catalogs = new Catalogs(context.spark());
    return catalogs
        .find(name)
        .map(
            table ->
                catalogs.version(table, request.branch()).files(Expressions.alwaysTrue()).isEmpty())
        .orElse(true);
  }

  private static void warnOfGoneDatasets(
      JobContext context, List<Dataset> datasets, Function<String, TableName> namespace) {
    Set<String> loaded =
        datasets.stream()
            .map(dataset -> dataset.name() + DocumentTable.RAW_SUFFIX)
            .collect(Collectors.toSet());
    Catalogs catalogs = new Catalogs(context.spark());
    if (loaded.stream().map(namespace).allMatch(table -> catalogs.find(table).isEmpty())) {
      return; // There may be no such namespace.
    }
    for (TableName table : catalogs.siblings(namespace.apply(DocumentTable.RAW_SUFFIX))) {
      if (table.name().endsWith(DocumentTable.RAW_SUFFIX) && !loaded.contains(table.name())) {
        context
            .reporter()
            .warn(
                "The export has no dataset for %s, which keeps its rows. Drop it if the dataset is gone for good."
                    .formatted(table));
      }
    }
  }

  private static long size(Dataset dataset) {
    return dataset.files().stream().mapToLong(SourceFile::size).sum();
  }

  private static void requireRoomForRejects(List<Dataset> datasets) {
    Set<String> names = datasets.stream().map(Dataset::name).collect(Collectors.toSet());
    for (Dataset dataset : datasets) {
      String rejects = dataset.name() + DocumentTable.RAW_SUFFIX + RejectsTable.SUFFIX;
      if (names.contains(rejects)) {
        throw DocbergException.usage(
            "Cannot load both %s and %s: the view of the second would have the name of the first's rejects table. Rename one.",
            dataset.name(), rejects);
      }
    }
  }

  private static void requireNone(List<DocbergException> failures, int datasets, boolean dryRun) {
    if (failures.isEmpty()) {
      return;
    }
    DocbergException gravest =
        Collections.min(
            failures, Comparator.comparing(failure -> GRAVEST_FIRST.indexOf(failure.fault())));
    throw new DocbergException(
        gravest.fault(),
        Message.of(
            "%s\n%d of %d datasets failed.%s",
            Message.join("\n", failures.stream().map(DocbergException::message).toList()),
            failures.size(),
            datasets,
            dryRun || failures.size() == datasets ? "" : " The others are loaded."),
        gravest);
  }
}
