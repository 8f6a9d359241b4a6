package io.docberg.job.split;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.CsvOptions;
import io.docberg.job.command.CsvSettings;
import io.docberg.job.command.ReadOptions;
import io.docberg.job.command.ReadingRules;
import io.docberg.job.command.RejectLimit;
import io.docberg.job.command.StorageOptions;
import io.docberg.job.load.LoadOptions;
import io.docberg.json.chunk.ChunkLimit;
import io.docberg.json.frame.ReadSettings;
import io.docberg.layout.chunk.ChunkRows;
import io.docberg.source.FileFormat;
import io.docberg.source.range.RangePolicy;
import io.docberg.source.s3.S3Access;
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

  /** The request that the options of {@link SplitCommand} spell, with the sources as operands. */
  public static SplitRequest from(Arguments arguments) {
    return new SplitRequest(
        arguments.operands(),
        arguments.get(SplitCommand.MAX_CHUNK_SIZE),
        arguments.get(SplitCommand.ACTION),
        arguments.find(LoadOptions.FILE_FORMAT),
        arguments.find(ReadOptions.MAX_REJECTS),
        arguments.get(LoadOptions.ALLOW_EMPTY),
        ReadOptions.from(arguments),
        ReadingRules.from(arguments),
        CsvOptions.from(arguments),
        StorageOptions.from(arguments));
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
