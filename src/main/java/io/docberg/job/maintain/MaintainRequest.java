package io.docberg.job.maintain;

import java.time.Duration;

/**
 * How to maintain a table.
 *
 * @param olderThan the age from which tombstones, snapshots, metadata and orphans go
 */
public record MaintainRequest(Duration olderThan, boolean dryRun) {}
