package io.docberg.ingest;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.source.SourceFile;
import io.docberg.table.Action;
import io.docberg.table.LoadedFile;
import io.docberg.table.ledger.Ledger;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares listed files with those in a table's record. */
public final class FileChoice {
  private FileChoice() {}

  /** The files that are still to load, in their order. */
  static List<SourceFile> unloaded(
      List<SourceFile> files, Ledger ledger, Action action, boolean offersMerge) {
    Map<String, LoadedFile> known = ledger.find(files.stream().map(SourceFile::uri).toList());
    return files.stream().filter(file -> isFresh(file, known, action, offersMerge)).toList();
  }

  /** Files as a ledger records them. Standard input is never recorded, and so never skipped. */
  public static List<LoadedFile> recorded(List<SourceFile> files) {
    return files.stream().filter(file -> !file.isStandardInput()).map(FileChoice::of).toList();
  }

  private static boolean isFresh(
      SourceFile file, Map<String, LoadedFile> known, Action action, boolean offersMerge) {
    Optional<LoadedFile> loaded = Optional.ofNullable(known.get(file.uri()));
    if (loaded.isPresent() && loaded.get().equals(of(file))) {
      return false;
    }
    if (loaded.isPresent() && action == Action.APPEND) {
      throw DocbergException.data(
          "Cannot append %s: it was loaded before and has changed since. Use %s%s to replace the table's rows, or %s to add them again.",
          file.displayName(),
          offersMerge
              ? Message.of("%s to update its rows, ", option("action", "merge"))
              : Message.EMPTY,
          option("action", "overwrite"),
          option("files", "all"));
    }
    return true;
  }

  private static LoadedFile of(SourceFile file) {
    return new LoadedFile(file.uri(), file.size(), file.version());
  }
}
