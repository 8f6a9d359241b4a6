package io.docberg.ingest;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.ingest.read.Tally;
import io.docberg.ingest.read.TaskReport;
import io.docberg.json.shape.PathKinds;
import io.docberg.layout.document.DocumentTable;
import io.docberg.layout.flat.SourceTable;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.ledger.Ledger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.SparkSession;

/** Compares the paths of a load's documents with all that its table has had. */
record DriftCheck(SparkSession spark, TableName table, FailurePolicy.OnDrift policy) {
  private static final int MOST_NAMED = 10;

  /**
   * What a comparison found.
   *
   * @param paths what the table has had once the load commits, if that is being followed
   */
  record Finding(List<PathKinds.Drift> drift, Optional<String> paths) {
    static final Finding NOT_SOUGHT = new Finding(List.of(), Optional.empty());
  }

  Finding compare(Tally tally, Optional<TableVersion> base, Ledger ledger) {
    if (policy == FailurePolicy.OnDrift.IGNORE) {
      return Finding.NOT_SOUGHT;
    }
    PathKinds had =
        ledger
            .paths()
            .map(PathKinds::parse)
            .or(() -> base.map(this::profile))
            .orElseGet(PathKinds::new);
    PathKinds all = PathKinds.union(ListUtils.union(List.of(had), tally.all(TaskReport::paths)));
    return new Finding(all.beyond(had), Optional.of(all.toText()));
  }

  Optional<DocbergException> refusal(Finding finding) {
    return warning(finding)
        .filter(any -> policy == FailurePolicy.OnDrift.FAIL)
        .map(
            any ->
                DocbergException.data(
                    "Cannot load %s: the documents have what it has not had: %s. To accept that, load them with %s.",
                    table, describe(finding.drift()), Message.option("on-drift", "warn")));
  }

  Optional<Message> warning(Finding finding) {
    return Optional.of(finding.drift())
        .filter(drift -> !drift.isEmpty())
        .map(drift -> Message.of("New in the documents of %s: %s.", table, describe(drift)));
  }

  private static String describe(List<PathKinds.Drift> drift) {
    return drift.stream()
            .limit(MOST_NAMED)
            .map(news -> StringUtils.abbreviate(news.path(), 200) + " (" + news.type() + ")")
            .collect(Collectors.joining(", "))
        + (drift.size() > MOST_NAMED ? Message.of(" and %,d more", drift.size() - MOST_NAMED) : "");
  }

  private PathKinds profile(TableVersion stored) {
    return SourceTable.of(spark, stored, DocumentTable.of(stored.table()).orElseThrow()).paths();
  }
}
