package io.docberg.job.maintain;

import io.docberg.job.command.Arguments;
import java.time.Duration;

/**
 * How to maintain a table.
 *
 * @param olderThan the age from which tombstones, snapshots, metadata and orphans go
 */
public record MaintainRequest(Duration olderThan, boolean dryRun) {
  /** The request that the options of {@link MaintainCommand} spell. */
  public static MaintainRequest from(Arguments arguments) {
    return new MaintainRequest(
        arguments.get(MaintainCommand.OLDER_THAN), arguments.get(MaintainCommand.DRY_RUN));
  }
}
