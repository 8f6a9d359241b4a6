package io.docberg.job.join;

import io.docberg.job.command.Arguments;
import io.docberg.job.command.StorageOptions;
import io.docberg.source.s3.S3Access;

/**
 * Where joined documents go.
 *
 * @param target a folder on any Hadoop file system
 * @param overwrite whether the new files replace all that the folder holds
 */
public record JoinRequest(String target, boolean overwrite, S3Access s3) {
  /** The request that the options of {@link JoinCommand} spell. */
  public static JoinRequest from(Arguments arguments) {
    return new JoinRequest(
        arguments.get(JoinCommand.TO),
        arguments.get(JoinCommand.OVERWRITE),
        StorageOptions.from(arguments));
  }
}
