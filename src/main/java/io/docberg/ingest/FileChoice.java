package io.docberg.ingest;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.source.SourceFile;
import io.docberg.table.Action;
import io.docberg.table.LoadedFile;
import io.docberg.table.ledger.Ledger;
import io.docberg.table.rules.CheckedRules;
import io.docberg.table.rules.TableKind;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.collections4.ListUtils;

/**
 * Which of a source's files a load reads, given those in its table's record.
 *
 * @param files in their order
 * @param replaced those of them whose earlier rows are to go
 * @param passedOver the files that have changed and are not read
 */
public record FileChoice(
    List<SourceFile> files, List<SourceFile> replaced, List<SourceFile> passedOver) {
  /** Precedes the version of a file that was read, and has never given the table a row. */
  private static final String REJECTED = "rejected:";

  /** Chooses among the files that are not known to be damaged. */
  static FileChoice among(
      List<SourceFile> intact, LoadPlan plan, Ledger ledger, CheckedRules checked) {
    LoadPlan.Writing writing = plan.writing();
    List<SourceFile> fresh = writing.skipsLoaded() ? unloaded(intact, ledger) : intact;
    if (writing.action() == Action.OVERWRITE) {
      // Leaving a file out of an overwrite would drop its rows, so it is all of them or none.
      boolean current =
          fresh.isEmpty()
              && (!writing.replacesAll()
                  || (checked.rules().agreeWith(checked.had())
                      && ledger.fileCount() == intact.size()));
      return new FileChoice(current ? fresh : intact, List.of(), List.of());
    }
    List<SourceFile> changed =
        writing.action() == Action.APPEND && writing.skipsLoaded()
            ? changed(fresh, ledger)
            : List.of();
    if (changed.isEmpty()) {
      return new FileChoice(fresh, List.of(), List.of());
    }
    return switch (plan.failures().changed()) {
      case FAIL -> throw refusal(changed.get(0), checked.kind() != TableKind.CHUNKS);
      case SKIP ->
          new FileChoice(ListUtils.removeAll(fresh, Set.copyOf(changed)), List.of(), changed);
      case REPLACE -> new FileChoice(fresh, changed, List.of());
    };
  }

  /** The files that the ledger lacks in this version, in their order. */
  static List<SourceFile> unloaded(List<SourceFile> files, Ledger ledger) {
    Map<String, LoadedFile> known = ledger.find(files.stream().map(SourceFile::uri).toList());
    return files.stream()
        .filter(file -> !of(file).equals(known.get(file.uri())))
        .filter(file -> !asRejected(file).equals(known.get(file.uri())))
        .toList();
  }

  /** Those of some unloaded files that the ledger has as loaded, in another version. */
  static List<SourceFile> changed(List<SourceFile> unloaded, Ledger ledger) {
    Map<String, LoadedFile> known = ledger.find(unloaded.stream().map(SourceFile::uri).toList());
    known.values().removeIf(entry -> entry.version().startsWith(REJECTED));
    return unloaded.stream().filter(file -> known.containsKey(file.uri())).toList();
  }

  /**
   * What a load adds to the ledger. A file with no good record is not entered as loaded: an append
   * passes over it while it stays as it is, and takes it like a new one once it changes.
   */
  static List<LoadedFile> recorded(
      List<SourceFile> files, List<SourceFile> rejected, Ledger ledger) {
    Set<SourceFile> rowless = new HashSet<>(rejected);
    if (!rejected.isEmpty()) {
      // The rows of an earlier version may still be in the table.
      changed(rejected, ledger).forEach(rowless::remove);
    }
    return files.stream()
        .filter(SourceFile::hasVersion)
        .map(file -> rowless.contains(file) ? asRejected(file) : of(file))
        .toList();
  }

  private static LoadedFile asRejected(SourceFile file) {
    return new LoadedFile(file.uri(), file.size(), REJECTED + file.version());
  }

  /** Files as a ledger records them. Standard input is never recorded, and so never skipped. */
  public static List<LoadedFile> recorded(List<SourceFile> files) {
    return files.stream().filter(SourceFile::hasVersion).map(FileChoice::of).toList();
  }

  private static DocbergException refusal(SourceFile changed, boolean isLoad) {
    return DocbergException.data(
        "Cannot append %s: it was loaded before and has changed since. Use %s%s to replace the table's rows, or %s to add them again.%s",
        changed.displayName(),
        isLoad ? Message.of("%s to update its rows, ", option("action", "merge")) : Message.EMPTY,
        option("action", "overwrite"),
        option("files", "all"),
        isLoad
            ? Message.of(" %s skips such files, or replaces their rows.", option("changed-files"))
            : Message.EMPTY);
  }

  /** The first of some files, and how many more there are. */
  static Message describe(List<SourceFile> files) {
    return files.size() == 1
        ? Message.of(files.get(0).displayName())
        : Message.of("%s and %,d more", files.get(0).displayName(), files.size() - 1);
  }

  static LoadedFile of(SourceFile file) {
    return new LoadedFile(file.uri(), file.size(), file.version());
  }
}
