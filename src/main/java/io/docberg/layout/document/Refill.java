package io.docberg.layout.document;

import io.docberg.error.Warnings;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.commit.Committer;
import io.docberg.table.commit.Proposer;
import io.docberg.table.commit.TableDefinition;
import java.util.Optional;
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
    return DocumentTable.of(version.table())
        .map(DocumentTable::columns)
        .filter(columns -> !columns.isEmpty())
        .map(columns -> new FileRewrite(catalogs.spark(), columns, file -> false));
  }
}
