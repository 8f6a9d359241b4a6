package io.docberg.job.load;

import com.google.common.collect.ImmutableMap;
import io.docberg.error.DocbergException;
import io.docberg.job.command.Result;
import io.docberg.job.ingest.Receipt;
import io.docberg.source.Dataset;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reports an export's datasets as they are done: a line of a table for each. */
final class Summary {

  private static final String NAME = "Dataset";

  /** The receipt's fields that are shown, with their headings. */
  private static final ImmutableMap<String, String> COUNTS =
      ImmutableMap.of(
          "files_loaded",
          "Files",
          "files_skipped",
          "Skipped",
          "records_read",
          "Records read",
          "rows_written",
          "Rows written",
          "rejected",
          "Rejected",
          "superseded",
          "Superseded");

  private record Footer(Map<String, Object> fields, String text, Optional<String> suggestion)
      implements Result {}

  private final Consumer<Result> results;
  private final String layout;
  private final List<DocbergException> failures = new ArrayList<>();
  private Optional<String> suggestion = Optional.empty();

  Summary(List<Dataset> datasets, Consumer<Result> results) {
    int width =
        datasets.stream()
            .mapToInt(dataset -> dataset.name().length())
            .reduce(NAME.length(), Math::max);
    this.results = results;
    this.layout = "%-" + width + "s  %-7s  %7s  %7s  %13s  %13s  %9s  %10s";
    List<String> headings = new ArrayList<>(List.of(NAME, "Result"));
    headings.addAll(COUNTS.values());
    results.accept(Result.caption(layout.formatted(headings.toArray())));
  }

  void add(DatasetResult dataset) {
    Map<String, Object> fields = dataset.fields();
    List<String> cells = new ArrayList<>(List.of(dataset.dataset(), outcome(dataset)));
    for (String count : COUNTS.keySet()) {
      cells.add(
          fields.containsKey(count)
              ? NumberFormat.getIntegerInstance(Locale.ROOT).format(fields.get(count))
              : "");
    }
    results.accept(new Result.Line(fields, layout.formatted(cells.toArray()).stripTrailing()));
    dataset.failure().ifPresent(failures::add);
    suggestion = suggestion.or(() -> dataset.load().flatMap(LoadResult::suggestion));
  }

  /** Ends the table, and gives the datasets' failures. */
  List<DocbergException> finish() {
    if (suggestion.isPresent()) {
      results.accept(new Footer(Map.of(), "", suggestion));
    }
    return failures;
  }

  private static String outcome(DatasetResult dataset) {
    if (dataset.failure().isPresent()) {
      return "FAILED";
    }
    Receipt receipt = dataset.load().orElseThrow().receipt();
    if (receipt.filesLoaded() == 0) {
      return "skipped";
    }
    return receipt.snapshotId().isPresent() ? "loaded" : "read";
  }
}
