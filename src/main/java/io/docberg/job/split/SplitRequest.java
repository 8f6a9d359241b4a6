package io.docberg.job.split;

import io.docberg.error.DocbergException;
import io.docberg.job.command.RejectLimit;
import io.docberg.job.load.tabular.CsvSettings;
import io.docberg.json.ReadSettings;
import io.docberg.json.chunk.ChunkLimit;
import io.docberg.layout.chunk.ChunkRows;
import io.docberg.source.FileFormat;
import io.docberg.source.RangePolicy;
import io.docberg.source.S3Access;
import io.docberg.table.Action;
import io.docberg.table.rules.RuleRequest;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * Which documents to cut, and on what terms.
 *
 * @param sources files, folders and globs
 * @param action append or overwrite
 * @param format of every file, if not what its extension tells
 * @param allowsEmpty whether an overwrite may leave no chunks
 */
public record SplitRequest(
    List<String> sources,
    int maxChunkSize,
    Action action,
    Optional<FileFormat> format,
    Optional<RejectLimit> maxRejects,
    boolean allowsEmpty,
    ReadSettings reading,
    RuleRequest rules,
    CsvSettings csv,
    S3Access s3) {

  public SplitRequest {
    if (action == Action.MERGE) {
      throw DocbergException.usage("Cannot merge chunks: the actions are append and overwrite.");
    }
  }

  /** One task reads a whole file, so that a parent's id does not depend on the number of cores. */
  RangePolicy policy() {
    return new RangePolicy(OptionalLong.of(Long.MAX_VALUE), RangePolicy.JsonCuts.NEVER, format);
  }

  RejectLimit rejectLimit() {
    return maxRejects.orElse(RejectLimit.usualFor(action));
  }

  ChunkRows rows(ReadSettings settings, boolean wholeLine) {
    return new ChunkRows(
        settings,
        csv.dialect(),
        new ChunkLimit(maxChunkSize, wholeLine),
        UUID.randomUUID().toString());
  }
}
