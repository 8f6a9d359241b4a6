package io.docberg.job.erase;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.shape.PathKinds;
import io.docberg.layout.flat.SourceTable;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.commit.Proposer;
import io.docberg.table.ledger.Ledger;
import io.docberg.table.ledger.LedgerRewrite;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes the keys of erased documents out of the drift that a table's loads have reported. */
final class DriftRemoval {
  private static final String DRIFT = "drift";

  private DriftRemoval() {}

  /** Seals a table, whose receipts then have only the paths that some document still has. */
  static Proposer of(Catalogs catalogs, TableName name) {
    Optional<TableVersion> now = Optional.of(new TableVersion(catalogs.require(name)));
    Set<String> gone =
        Ledger.whatIsLeftOf(now).loads().stream()
            .flatMap(load -> driftIn(load.receipt()).stream())
            .map(DriftRemoval::pathOf)
            .collect(Collectors.toCollection(HashSet::new));
    if (!gone.isEmpty()) {
      pathsIn(SourceTable.open(catalogs.spark(), name)).forEach(gone::remove);
    }
    return (committer, attempt, change) ->
        LedgerRewrite.propose(
            committer,
            attempt,
            receipt -> {
              Map<String, Object> edited = new LinkedHashMap<>(receipt);
              edited.replace(
                  DRIFT,
                  driftIn(receipt).stream()
                      .filter(drift -> !gone.contains(pathOf(drift)))
                      .toList());
              return edited;
            });
  }

  private static Stream<String> pathsIn(SourceTable table) {
    PathKinds.Gatherer onlyRoot = new PathKinds.Gatherer();
    onlyRoot.add("{}".getBytes(UTF_8), 2);
    return table.paths().beyond(onlyRoot.paths()).stream().map(PathKinds.Drift::path);
  }

  private static List<?> driftIn(Map<String, Object> receipt) {
    return receipt.get(DRIFT) instanceof List<?> drift ? drift : List.of();
  }

  private static String pathOf(Object drift) {
    return String.valueOf(((Map<?, ?>) drift).get("path"));
  }
}
