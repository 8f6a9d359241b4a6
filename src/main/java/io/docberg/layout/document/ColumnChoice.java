package io.docberg.layout.document;

import io.docberg.error.Message;
import io.docberg.error.Warnings;
import io.docberg.layout.Partitioning;
import io.docberg.layout.TableOptions;
import io.docberg.records.columnar.FolderValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which columns a document table has beside the document, from what the user asked for.
 *
 * @param files the paths that are cheap to know, which of an archive's members are only the first
 * @param allFiles gives a path in every folder, and is asked only where a column depends on it
 */
record ColumnChoice(
    TableOptions asked,
    Collection<String> files,
    Supplier<? extends Collection<String>> allFiles,
    Warnings warnings) {

  boolean isAuto() {
    return asked.columns().filter(text -> text.strip().equalsIgnoreCase("auto")).isPresent();
  }

  /**
   * The columns that were asked for, or else the present ones, and those that a partition implies.
   *
   * @param others the names of the table's other columns
   * @param sample gives the paths of {@code auto}
   */
  List<DocumentColumn> resolve(
      List<DocumentColumn> present, List<String> others, Supplier<List<DocumentColumn>> sample) {
    List<DocumentColumn> columns =
        new ArrayList<>(
            isAuto()
                ? AutoColumns.choose(sample.get(), allFiles.get(), present)
                : asked.columns().map(DocumentColumn::parseAll).orElse(present));
    if (isAuto()) {
      warnings.warn(Message.of("These columns were chosen: %s", DocumentColumn.describe(columns)));
    }
    for (Partitioning.Term term : asked.partitioning().map(Partitioning::terms).orElse(List.of())) {
      DocumentColumn implied =
          DocumentColumn.ofFolder(term.column(), "string").withName(term.column());
      boolean named =
          Stream.of(
                  columns.stream().map(DocumentColumn::name),
                  others.stream(),
                  DocumentTable.RESERVED.stream())
              .flatMap(names -> names)
              .anyMatch(term.column()::equalsIgnoreCase);
      if (term.isIdentity()
          && !named
          && (present.contains(implied)
              || foldersOf(files).contains(term.column())
              || foldersOf(allFiles.get()).contains(term.column()))) {
        columns.add(implied);
      }
    }
    return columns;
  }

  void warnOfDroppedFolders(List<DocumentColumn> columns) {
    Set<String> dropped = foldersOf(files);
    columns.stream()
        .filter(DocumentColumn::isFolder)
        .map(DocumentColumn::folder)
        .forEach(dropped::remove);
    if (!dropped.isEmpty()) {
      String list =
          // A list replaces the table's columns, so it has those too.
          Stream.concat(
                  columns.stream().map(DocumentColumn::toString),
                  dropped.stream().map(key -> DocumentColumn.ofFolder(key, "string").expression()))
              .collect(Collectors.joining(", "));
      warnings.warn(
          Message.of(
              "The values in the names of the files' folders are not kept. To keep them, give a new table or `docberg alter` %s '%s'.",
              Message.option("columns"), list));
    }
  }

  private static Set<String> foldersOf(Collection<String> files) {
    Set<String> keys = new LinkedHashSet<>();
    files.stream()
        .filter(file -> file.contains("="))
        .forEach(file -> keys.addAll(FolderValue.anywhereIn(file).keySet()));
    return keys;
  }
}
