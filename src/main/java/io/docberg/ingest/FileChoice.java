package io.docberg.ingest;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.source.SourceFile;
import io.docberg.table.LoadedFile;
import io.docberg.table.ledger.Ledger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares listed files with those in a table's record. */
public final class FileChoice {
  /** Precedes the version of a file that was read, and has never given the table a row. */
  private static final String REJECTED = "rejected:";

  private FileChoice() {}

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
    return unloaded.stream()
        .filter(
            file ->
                Optional.ofNullable(known.get(file.uri()))
                    .filter(entry -> !entry.version().startsWith(REJECTED))
                    .isPresent())
        .toList();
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
        .filter(file -> !file.isStandardInput())
        .map(file -> rowless.contains(file) ? asRejected(file) : of(file))
        .toList();
  }

  private static LoadedFile asRejected(SourceFile file) {
    return new LoadedFile(file.uri(), file.size(), REJECTED + file.version());
  }

  /** Files as a ledger records them. Standard input is never recorded, and so never skipped. */
  public static List<LoadedFile> recorded(List<SourceFile> files) {
    return files.stream().filter(file -> !file.isStandardInput()).map(FileChoice::of).toList();
  }

  static DocbergException refusal(SourceFile changed, boolean isLoad) {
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
