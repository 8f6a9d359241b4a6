package io.docberg.layout.document;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.layout.Arrangement;
import io.docberg.layout.Lineage;
import io.docberg.layout.Partitioning;
import io.docberg.layout.chunk.ChunkTable;
import io.docberg.table.Catalogs;
import io.docberg.table.LoadedFile;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.commit.Committer;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.io.Change;
import io.docberg.table.io.DataFileFactory;
import io.docberg.table.ledger.Ledger;
import io.docberg.table.ledger.LoadCommit;
import io.docberg.table.rules.StoredKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.collections4.ListUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Types;

/**
 * Gives a table other columns, lineage and partitions. Its rows are written anew if they must be.
 */
public final class Rearrangement {
  /**
   * What a rearrangement did.
   *
   * @param snapshotId nothing if the table was as asked
   */
  public record Rearranged(
      Optional<Long> snapshotId, Table table, long rowsWritten, Map<String, Long> misfits) {}

  private final Catalogs catalogs;
  private final TableName name;
  private final Consumer<Message> warnings;
  private final TableVersion before;
  private final List<DocumentColumn> present;
  private final List<DocumentColumn> wanted;
  private final boolean lineage;
  private final Partitioning partitioning;
  private final Set<Set<String>> rewritten = new HashSet<>();
  private final List<DataFile> written = new ArrayList<>();
  private final Map<String, Long> misfits = new TreeMap<>();

  private Rearrangement(
      Catalogs catalogs, TableName name, Arrangement asked, Consumer<Message> warnings) {
    Table table = catalogs.require(name);
    Optional<DocumentTable> documents = DocumentTable.of(table);
    if (ChunkTable.fits(table)) {
      throw DocbergException.usage(
          "Cannot alter " + name + ": a chunk table has just its own columns.");
    } else if (documents.isEmpty() && asked.columns().isPresent()) {
      throw DocbergException.usage(
          "Cannot use %s for %s: it is a typed table, whose fields are all columns.",
          Message.option("columns"), name);
    } else if (!catalogs.branch(table, Optional.empty()).equals(SnapshotRef.MAIN_BRANCH)) {
      throw DocbergException.usage(
          "Cannot alter a branch of %s: all branches share its columns. Unset spark.wap.branch."
              .formatted(name));
    }
    this.catalogs = catalogs;
    this.name = name;
    this.warnings = warnings;
    this.before = new TableVersion(table);
    this.present = documents.map(DocumentTable::columns).orElse(List.of());
    this.lineage = asked.lineage().orElse(Lineage.isIn(table.properties()));
    this.partitioning = asked.partitioning().orElse(Partitioning.of(table.spec()));
    List<String> files =
        Ledger.of(Optional.of(before)).loads().stream()
            .flatMap(load -> load.files().stream())
            .map(LoadedFile::uri)
            .toList();
    this.wanted =
        documents
            .map(
                own ->
                    new ColumnChoice(
                            asked,
                            files,
                            () -> ListUtils.union(files, RowRewriter.sources(before)),
                            warnings)
                        .settle(
                            present,
                            own.addedColumns().stream().map(Types.NestedField::name).toList(),
                            () -> RowRewriter.sample(before)))
            .orElse(List.of());
  }

  /** Makes the whole change in one commit, which keeps the record of loaded files. */
  public static Rearranged run(
      Catalogs catalogs, TableName name, Arrangement asked, Consumer<Message> warnings) {
    return Committer.untilDone(
        name, () -> new Rearrangement(catalogs, name, asked, warnings).commit());
  }

  private Optional<Rearranged> commit() {
    Table table = before.table();
    boolean rewrites =
        !present.containsAll(wanted) || !partitioning.isSameAs(Partitioning.of(table.spec()));
    if (!rewrites && wanted.containsAll(present) && lineage == Lineage.isIn(table.properties())) {
      return Optional.of(new Rearranged(Optional.empty(), table, 0, Map.of()));
    }
    TableDefinition definition = TableDefinition.of(table).altering(this::reshape);
    try (Committer committer =
        new Committer(
            catalogs,
            name,
            Optional.empty(),
            definition,
            text -> warnings.accept(Message.of(text)))) {
      if (!committer.found(Optional.of(table))) {
        return Optional.empty();
      }
      return committer
          .commit(
              attempt ->
                  rewrites && !rewrite(attempt.base().orElseThrow(), committer.files())
                      ? Optional.empty()
                      : Optional.of(
                          LoadCommit.carrying(Change.adding(written), rewrites)
                              .propose(committer, attempt, Ledger.of(attempt.base()))))
          .map(
              id ->
                  new Rearranged(
                      Optional.of(id),
                      committer.table(),
                      written.stream().mapToLong(DataFile::recordCount).sum(),
                      misfits));
    }
  }

  /** Rewrites what has been appended since the last call; false if anything else has changed. */
  private boolean rewrite(TableVersion base, DataFileFactory files) {
    Map<Set<String>, FileScanTask> left = new LinkedHashMap<>();
    base.files().forEach(task -> left.put(TableVersion.identityOf(task), task));
    if (!left.keySet().containsAll(rewritten)) {
      return false;
    }
    left.keySet().removeAll(rewritten);
    written.addAll(
        RowRewriter.of(base, files, ListUtils.subtract(wanted, present))
            .run(catalogs.spark(), List.copyOf(left.values()), misfits));
    rewritten.addAll(left.keySet());
    return true;
  }

  private void reshape(Table pending) {
    Schema schema = pending.schema();
    boolean had = Lineage.isIn(pending.properties());
    List<String> dropped =
        new ArrayList<>(
            ListUtils.subtract(present, wanted).stream().map(DocumentColumn::name).toList());
    List<Types.NestedField> added = new ArrayList<>();
    ListUtils.subtract(wanted, present)
        .forEach(
            column ->
                added.add(
                    Types.NestedField.optional(
                        0, column.name(), column.icebergType(), column.expression())));
    if (lineage && !had) {
      added.addAll(Lineage.COLUMNS);
    } else if (had && !lineage) {
      schema.columns().stream()
          .map(Types.NestedField::name)
          .filter(Lineage::has)
          .forEach(dropped::add);
    }
    if (Partitioning.of(pending.spec()).terms().stream()
        .anyMatch(term -> dropped.contains(term.column()))) {
      Partitioning.clear(pending);
    }

    UpdateSchema columns = pending.updateSchema();
    dropped.forEach(columns::deleteColumn);
    for (Types.NestedField column : added) {
      Types.NestedField rival = schema.asStruct().caseInsensitiveField(column.name());
      if (rival != null && !dropped.contains(rival.name())) {
        throw DocbergException.usage(
            "Cannot add the column %s to %s: it has one of that name. Rename one of the two."
                .formatted(column.name(), name));
      }
      columns.addColumn(null, column.name(), column.type(), column.doc());
    }
    columns.commit();

    UpdateProperties properties = pending.updateProperties();
    dropped.forEach(
        column -> properties.remove(StoredKeys.COLUMN + schema.asStruct().field(column).fieldId()));
    ListUtils.subtract(wanted, present)
        .forEach(
            column ->
                DocumentTable.propertiesOf(pending.schema().asStruct().field(column.name()))
                    .forEach(properties::set));
    if (DocumentTable.of(before.table()).isPresent()) {
      properties.set(StoredKeys.COLUMNS_VERSION, "1");
    }
    if (lineage) {
      Lineage.PROPERTIES.forEach(properties::set);
    } else {
      Lineage.PROPERTIES.keySet().forEach(properties::remove);
    }
    properties.commit();
    partitioning.applyTo(pending);
  }
}
