package io.docberg.job.load;

import io.docberg.ingest.IngestRequest;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.CsvOptions;
import io.docberg.job.command.CsvSettings;
import io.docberg.job.command.ReadOptions;
import io.docberg.job.command.RejectLimit;
import io.docberg.job.command.StorageOptions;
import io.docberg.job.ingest.FileSelection;
import io.docberg.job.ingest.Receipt;
import io.docberg.job.options.OptionsFile;
import io.docberg.json.frame.ReadSettings;
import io.docberg.layout.TableOptions;
import io.docberg.records.DocumentReader;
import io.docberg.source.FileFormat;
import io.docberg.source.SourceFile;
import io.docberg.source.range.RangePolicy;
import io.docberg.source.s3.S3Access;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import io.docberg.table.rules.Write;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What to load, and how, into whichever table.
 *
 * @param sources files, folders, globs, or {@code -} for standard input
 * @param format the format of every file, in place of the one that its name tells
 * @param reading how to find the records; the table's rules decide the wrappers, and where the
 *     records are
 * @param splitSize the stored bytes for each task, in place of the planner's choice
 * @param files by default, new files under append and all under the other actions
 * @param maxRejects by default, none under overwrite and the usual limit otherwise
 * @param branch the Iceberg branch to commit to, in place of main
 */
public record LoadRequest(
    List<String> sources,
    S3Access s3,
    Optional<FileFormat> format,
    ReadSettings reading,
    CsvSettings csv,
    OptionalLong splitSize,
    Mapping mapping,
    Action action,
    Optional<FileSelection> files,
    Optional<RejectLimit> maxRejects,
    boolean allowsEmpty,
    boolean dryRun,
    Optional<String> branch,
    TableOptions tableOptions,
    Following following,
    Unattended unattended) {

  public LoadRequest {
    sources = List.copyOf(sources);
    following.check(action);
  }

  /** The request that {@link LoadOptions} spell, with the sources as operands. */
  public static LoadRequest from(Arguments given) {
    Arguments arguments = OptionsFile.complete(given);
    Mapping mapping =
        new Mapping(
            arguments.find(LoadOptions.LAYOUT),
            arguments.find(LoadOptions.DOC_TYPE),
            arguments.get(LoadOptions.ADD_COLUMNS));
    return new LoadRequest(
        arguments.operands(),
        StorageOptions.from(arguments),
        arguments.find(LoadOptions.FILE_FORMAT),
        ReadOptions.from(arguments),
        CsvOptions.from(arguments),
        arguments.find(LoadOptions.SPLIT_SIZE).stream().mapToLong(Long::longValue).findAny(),
        mapping,
        arguments.has(FollowingOptions.CHANGES) && !arguments.has(LoadOptions.ACTION)
            ? Action.MERGE
            : arguments.get(LoadOptions.ACTION),
        arguments
            .find(LoadOptions.FILES)
            .or(() -> arguments.find(UnattendedOptions.WATCH).map(any -> FileSelection.NEW)),
        arguments.find(ReadOptions.MAX_REJECTS),
        arguments.get(LoadOptions.ALLOW_EMPTY),
        arguments.get(LoadOptions.DRY_RUN),
        arguments.find(LoadOptions.BRANCH),
        ArrangementOptions.from(arguments),
        FollowingOptions.from(arguments),
        UnattendedOptions.from(arguments));
  }

  Write write() {
    return switch (action) {
      case APPEND -> Write.APPEND;
      case MERGE -> Write.MERGE;
      case OVERWRITE -> following.where().isEmpty() ? Write.OVERWRITE : Write.OVERWRITE_WHERE;
    };
  }

  boolean replacesAll() {
    return write() == Write.OVERWRITE;
  }

  RangePolicy policy() {
    return DocumentReader.policy(reading, splitSize, format);
  }

  /** {@code skipped} counts the source's other files, which are known to be done with. */
  public IngestRequest into(TableName table, List<SourceFile> listed, long skipped) {
    return new IngestRequest(
        table,
        branch,
        listed,
        policy(),
        action,
        following.where(),
        files
            .or(() -> following.changes().map(log -> FileSelection.NEW))
            .map(FileSelection.ALL::equals),
        maxRejects.orElse(RejectLimit.usualFor(action))::excess,
        allowsEmpty,
        dryRun,
        unattended.failurePolicy(),
        skipped,
        counts -> Receipt.of(table, action, counts, Optional.empty()).fields());
  }
}
