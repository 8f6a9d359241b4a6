package io.docberg.ingest;

import io.docberg.ingest.read.Tally;
import io.docberg.source.SourceFile;
import io.docberg.table.TableVersion;
import io.docberg.table.ledger.Ledger;
import io.docberg.table.rules.TableRules;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Tells the rejects that {@code erase} may have removed, so that reading their files again does not
 * bring their bytes back. A broken line has no id to be known by, but it has its place.
 *
 * @param reread the URIs of the files that the table has loaded before in this version
 * @param standing the file and number of each reject that still has its bytes
 */
record ErasedRejects(Set<String> reread, Set<String> standing) implements Serializable {
  static final UTF8String REASON =
      UTF8String.fromString("withheld, as it may be of an erased document");

  static ErasedRejects of(Optional<Table> rejects, Tally tally, Ledger ledger, TableRules rules) {
    if (rules.erased().size() == 0 || tally.rejected() == 0 || !rules.masks().isEmpty()) {
      return new ErasedRejects(Set.of(), Set.of());
    }
    List<SourceFile> files = List.copyOf(tally.byFile().keySet());
    Set<String> reread =
        files.stream().map(SourceFile::uri).collect(Collectors.toCollection(HashSet::new));
    FileChoice.unloaded(files, ledger).forEach(file -> reread.remove(file.uri()));
    Set<String> standing = new HashSet<>();
    if (rejects.isPresent() && !reread.isEmpty()) {
      RejectsTable.read(
          new TableVersion(rejects.get()),
          Expressions.alwaysTrue(),
          List.of("source_file", "record_number", "reason"),
          (row, index) -> {
            if (!row.anyNull() && !REASON.equals(row.getUTF8String(2))) {
              standing.add(row.getLong(1) + " " + row.getString(0));
            }
          });
    }
    return new ErasedRejects(reread, standing);
  }

  /** Takes a reject's file, and its {@code source_file} and {@code record_number}. */
  boolean mayBe(SourceFile file, String source, long record) {
    return reread.contains(file.uri()) && !standing.contains(record + " " + source);
  }
}
