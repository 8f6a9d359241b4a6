package io.docberg.layout.document;

import io.docberg.error.DocbergException;
import io.docberg.error.Warnings;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.commit.Committer;
import io.docberg.table.commit.Proposer;
import io.docberg.table.commit.TableDefinition;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;

/**
 * Makes the columns beside the document agree with it, in the files where docberg has not filled
 * them.
 */
public final class Refill {
  private Refill() {}

  /** The number of such files, in a table of any kind. */
  public static long count(Catalogs catalogs, TableName name) {
    TableVersion version = new TableVersion(catalogs.require(name));
    return rewriteOf(catalogs, version).map(rewrite -> rewrite.dueIn(version).size()).orElse(0);
  }

  /** Replaces them in one commit, and tells how many they were. */
  public static long run(Catalogs catalogs, TableName name, Warnings warnings) {
    return Committer.untilDone(name, () -> attempt(catalogs, name, warnings));
  }

  /**
   * Precedes a write that deletes rows, which stranded files cannot take. Tells whether it had to.
   */
  public static boolean ifStranded(
      Catalogs catalogs, TableName name, TableVersion version, Warnings warnings) {
    if (!version.hasStrandedFiles()) {
      return false;
    } else if (!version.branch().equals(SnapshotRef.MAIN_BRANCH)) {
      throw DocbergException.usage(
          "Cannot delete rows on the branch %s of %s: it is partitioned by a column that the table no longer has. Overwrite the branch, or start it anew from main.",
          version.branch(), name);
    }
    run(catalogs, name, warnings);
    return true;
  }

  private static Optional<Long> attempt(Catalogs catalogs, TableName name, Warnings warnings) {
    TableVersion before = new TableVersion(catalogs.require(name));
    Optional<FileRewrite> due =
        rewriteOf(catalogs, before).filter(rewrite -> !rewrite.dueIn(before).isEmpty());
    if (due.isEmpty()) {
      return Optional.of(0L);
    }
    FileRewrite rewrite = due.get();
    Table table = before.table();
    Optional<Long> snapshot =
        rewrite.commit(name, table, TableDefinition.of(table), Proposer.PLAIN, Warnings.IGNORED);
    if (snapshot.isPresent() && !rewrite.misfits().isEmpty()) {
      warnings.warn(DocumentTable.describeMisfits(rewrite.misfits()));
    }
    return snapshot.map(id -> rewrite.filesRefilled());
  }

  private static Optional<FileRewrite> rewriteOf(Catalogs catalogs, TableVersion version) {
    List<DocumentColumn> columns =
        DocumentTable.of(version.table()).map(DocumentTable::columns).orElse(List.of());
    return Optional.of(new FileRewrite(catalogs.spark(), columns, file -> false))
        .filter(any -> !columns.isEmpty() || version.hasStrandedFiles());
  }
}
