package io.docberg.layout.document;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.job.load.Loads;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.table.rules.ErasedIds;
import io.docberg.table.rules.StoredKeys;
import io.docberg.table.upkeep.TableMaintenance;
import io.docberg.testing.Cli;
import io.docberg.testing.FaultyCatalog;
import io.docberg.testing.OtherEngine;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns that others have left out of step with {@code doc}. */
class RefillTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
    loads.load(
        loads.file("dt=a/1.json", "{'id':1,'n':1}", "{'id':2,'n':2}", "{'id':3,'n':2}"),
        "--columns=n::int, folder(dt)::string",
        "--partition-by=n",
        "--lineage");
  }

  @ParameterizedTest
  @CsvSource({
    "alter, copy-on-write",
    "alter, merge-on-read",
    "maintain, copy-on-write",
    "maintain, merge-on-read"
  })
  void anotherEnginesUpdateIsRefilledOnceAndMovesToItsPartition(String command, String mode) {
    rows(
        "ALTER TABLE %s SET TBLPROPERTIES ('write.update.mode' = '%s')"
            .formatted(loads.table(), mode));
    updateElsewhere("doc = '{\"n\":7}' WHERE id = '2'");
    assertThat(state()).contains("2 2 2 a 2");

    assertThat(run("maintain", "--dry-run").get("files_refilled").asInt()).isOne();
    assertThat(run(command).get("files_refilled").asInt()).isOne();

    assertThat(state()).containsExactly("1 1 1 a 1", "2 7 7 a 2", "3 2 2 a 3");
    List<String> files = files();
    assertThat(run(command).get("files_refilled").asInt()).isZero();
    assertThat(files()).isEqualTo(files);
    assertThat(Loads.counts(loads.load(loads.folder()))).startsWith(0, 1);
  }

  @Test
  void trustOutlastsCompactionExpiryAndChangesThatFillNothing() {
    loads.load(loads.file("dt=b/2.json", "{'id':1,'n':2}", "{'id':3,'n':2}"), "--action=merge");
    JsonNode compacted = run("maintain", "--older-than=0s");
    assertThat(compacted.get("files_after").asInt()).isOne();
    assertThat(compacted.get("files_refilled").asInt()).isZero();
    rows("ALTER TABLE " + loads.table() + " ADD COLUMN note string");
    rows("ALTER TABLE " + loads.table() + " RENAME COLUMN n TO m");
    rows("ALTER TABLE %1$s RENAME TO %1$s2".formatted(loads.table()));
    loads = new Loads(loads.folder(), loads.table() + "2");

    assertThat(run("alter", "--columns=n::int AS m", "--lineage=false").get("rows_written").asInt())
        .isZero();
    assertThat(run("alter").get("snapshot_id").isNull()).isTrue();

    OtherEngine.compact(table());
    assertThat(run("maintain").get("files_refilled").asInt()).isOne();
  }

  @Test
  void aWidenedColumnTakesWhatDidNotFit() {
    loads.load(loads.file("dt=b/2.json", "{'id':4,'n':5000000000}"));
    rows("ALTER TABLE " + loads.table() + " ALTER COLUMN n TYPE bigint");
    run("maintain");
    assertThat(state()).endsWith("4 5000000000 5000000000 b 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"overwrite", "merge", "compaction", "partitions"})
  void copiesOfUntrustedRowsAreNotTrusted(String copy) throws IOException {
    rows(
        "ALTER TABLE %s SET TBLPROPERTIES ('write.delete.mode' = 'copy-on-write', 'write.merge.mode' = 'copy-on-write')"
            .formatted(loads.table()));
    updateElsewhere("doc = '{\"n\":7}' WHERE id = '2'");
    Path third = loads.file("dt=b/2.json", "{'id':3,'n':2}");
    switch (copy) {
      case "overwrite" -> loads.load(third, "--action=overwrite", "--where=id = '3'");
      case "merge" -> loads.load(third, "--action=merge");
      case "partitions" -> run("alter", "--partition-by=dt");
      default -> {
        loads.load(third);
        new TableMaintenance(
                new Catalogs(SharedSpark.session()),
                TableName.parse(loads.table()),
                Duration.ZERO,
                any -> {})
            .run();
      }
    }
    run("maintain");
    assertThat(column("SELECT n FROM " + loads.table() + " WHERE id = '2'")).containsExactly("7");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void afterARollbackPastAnAlterAnOverwriteLeavesOneRow(boolean repeated) {
    String[] options = {"--columns=n::string AS s, folder(dt)::string AS day", "--partition-by=s"};
    long before = table().currentSnapshot().snapshotId();
    run("alter", options);
    table().manageSnapshots().rollbackTo(before).commit();
    rows("REFRESH TABLE " + loads.table());
    if (repeated) {
      assertThat(run("alter", options).get("rows_written").asInt()).isEqualTo(3);
      assertThat(
              column("SELECT concat(s, day, _partition.s) FROM " + loads.table() + " ORDER BY id"))
          .containsExactly("1a1", "2a2", "2a2");
    }

    JsonNode receipt =
        loads.load(
            loads.file("dt=a/2.json", "{'id':2,'n':2,'v':2}"),
            "--action=overwrite",
            "--where=s = '2' AND day = 'a'");

    assertThat(receipt.get("rows_deleted").asInt()).isEqualTo(2);
    assertThat(loads.docs()).containsExactly("{'id':1,'n':1}", "{'id':2,'n':2,'v':2}");
  }

  @Test
  void repeatingAnAlterOfPartitionsAfterARollbackMovesTheRows() {
    long before = table().currentSnapshot().snapshotId();
    run("alter", "--partition-by=dt");
    table().manageSnapshots().rollbackTo(before).commit();
    assertThat(run("alter", "--partition-by=dt").get("rows_written").asInt()).isEqualTo(3);
    assertThat(files()).hasSize(1);
  }

  @Test
  void anOverwriteGoesByDocAndNotByStaleValuesOrPartitions() {
    updateElsewhere("doc = '{\"n\":1}' WHERE id = '2'");
    loads.load(loads.file("dt=b/2.json", "{'id':4,'n':2}"), "--action=overwrite", "--where=n = 2");
    assertThat(loads.ids()).containsExactly("1", "2", "4");
    loads.load(loads.file("dt=b/3.json", "{'id':5,'n':1}"), "--action=overwrite", "--where=n = 1");
    assertThat(loads.ids()).containsExactly("4", "5");
  }

  @Test
  void soItDoesOnABranchFromBeforeAnAlter() {
    table().manageSnapshots().createBranch("audit").commit();
    run("alter", "--columns=n::int, n::string AS s");
    for (String id : List.of("8", "9")) {
      loads.load(
          loads.file(id + ".json", "{'id':" + id + ",'n':2}"),
          "--branch=audit",
          "--action=overwrite",
          "--where=s = '2'");
      assertThat(OtherEngine.values(table(), "audit", "id")).containsExactlyInAnyOrder("1", id);
    }
  }

  @Test
  void aRegisteredFileIsRefilledEvenIfAnotherTableFilledIt() {
    Loads other = new Loads(loads.folder());
    loads = new Loads(loads.folder());
    other.load(loads.file("a.json", "{'id':1,'a':1,'b':2}"), "--columns=a::int AS n");
    loads.load(loads.file("b.json", "{'id':2,'a':3,'b':4}"), "--columns=b::int AS n");
    run("register", column("SELECT _file FROM " + other.table()).get(0));

    assertThat(run("maintain").get("files_refilled").asInt()).isOne();
    assertThat(column("SELECT n FROM " + loads.table() + " ORDER BY id")).containsExactly("2", "4");
  }

  @Test
  void aRefillThatRacesADeleteBringsNoRowBack() {
    loads = new Loads(loads.folder(), FaultyCatalog.newTable());
    loads.load(loads.file("a.json", "{'id':1,'n':1}", "{'id':2,'n':2}"), "--columns=n::int");
    OtherEngine.compact(table());
    FaultyCatalog.with(
        FaultyCatalog.once(
            "swap t", () -> loads.load(loads.file("b.json", "{'id':2,'n':3}"), "--action=merge")),
        () -> run("maintain"));
    assertThat(column("SELECT n FROM " + loads.table() + " ORDER BY id")).containsExactly("1", "3");
  }

  @Test
  void alterForgetsErasedIdsOnlyWhenAsked() {
    ErasedIds.NONE.and(List.of("8", "9")).storeIn(table());
    assertThat(run("alter", "--lineage=false").get("ids_forgotten").isNull()).isTrue();

    assertThat(Cli.run("alter", "--table", loads.table(), "--forget-erased").succeeded().out())
        .containsPattern("Ids forgotten: +2");

    assertThat(ErasedIds.in(table().properties())).isEqualTo(ErasedIds.NONE);
    assertThat(
            SharedSpark.query(
                    "PROC iceberg.system.alter(table => '%s', forget_erased => true)"
                        .formatted(loads.table()))
                .first()
                .<Long>getAs("ids_forgotten"))
        .isZero();
  }

  /** As an engine would that knows nothing of docberg's columns. */
  private void updateElsewhere(String change) {
    Map<String, String> rules =
        PropertyUtil.filterProperties(
            table().properties(), key -> key.startsWith(StoredKeys.COLUMN));
    UpdateProperties hide = table().updateProperties();
    rules.keySet().forEach(hide::remove);
    hide.commit();
    rows("UPDATE " + loads.table() + " SET " + change);
    UpdateProperties restore = table().updateProperties();
    rules.forEach(restore::set);
    restore.commit();
  }

  /** Each row's id, column, partition, folder and record number. */
  private List<String> state() {
    return column(
        "SELECT concat_ws(' ', id, n, _partition.n, dt, _record_number) FROM "
            + loads.table()
            + " ORDER BY id");
  }

  private List<String> files() {
    return column("SELECT DISTINCT _file FROM " + loads.table() + " ORDER BY 1");
  }

  private Table table() {
    return loads.iceberg().orElseThrow();
  }

  private JsonNode run(String command, String... options) {
    return Cli.runJson(
            Stream.concat(Stream.of(command, "--table", loads.table()), Stream.of(options))
                .toArray())
        .succeeded()
        .line();
  }
}
