package io.docberg.job.load;

import io.docberg.ingest.LoadPlan;
import io.docberg.job.command.Arguments;
import java.util.List;
import java.util.stream.Stream;

/** What to load, and how, into whichever table. */
public record LoadRequest(LoadPlan plan, TableShape shape, DatasetOptions datasets) {
  /** The request that {@link LoadOptions} spell, with the sources as operands. */
  public static LoadRequest from(Arguments given) {
    Arguments arguments = LoadOptions.withFile(given, List.of());
    return new LoadRequest(
        LoadPlans.from(arguments),
        new TableShape(
            arguments.find(LoadOptions.LAYOUT),
            arguments.find(LoadOptions.DOC_TYPE),
            arguments.get(LoadOptions.ADD_COLUMNS),
            ArrangementOptions.from(arguments)),
        new DatasetOptions(arguments));
  }

  /** Its own plan, and that of each entry for datasets. */
  List<LoadPlan> plans() {
    return Stream.concat(Stream.of(this), datasets.requests().stream())
        .map(LoadRequest::plan)
        .toList();
  }
}
