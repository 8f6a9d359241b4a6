package io.docberg.ingest;

import io.docberg.json.shape.PathKinds;
import io.docberg.table.Counts;
import java.util.List;
import java.util.Optional;

/**
 * What a load came to, from which its job makes the receipt.
 *
 * @param snapshotId absent where nothing was committed: in a dry run, or with every file skipped
 * @param filesDamaged the URIs of the files that the load found damaged, and went on without
 * @param drift the paths and kinds of value that the table had not had, if the load looked
 */
public record LoadReport(
    String loadId,
    Optional<Long> snapshotId,
    Counts counts,
    double seconds,
    List<String> filesDamaged,
    List<PathKinds.Drift> drift) {
  public LoadReport committedAs(long snapshot) {
    return new LoadReport(loadId, Optional.of(snapshot), counts, seconds, filesDamaged, drift);
  }
}
