package io.docberg.table.ledger;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import io.docberg.testing.OtherEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The record of loaded files beside other engines' maintenance. */
class LedgerSurvivalTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @Test
  void oldMetadataAndSegmentsGoOnceNothingNeedsThem() {
    loadFiles(0, 7);
    assertThat(filesIn("metadata"))
        .filteredOn(file -> file.toString().endsWith(".json"))
        .hasSize(6);
    OtherEngine.expireAll(table());
    loadFiles(7, 8);
    assertThat(filesIn("_ledger")).as("those of 7 loads, and the one that took them in").hasSize(4);
    OtherEngine.expireAll(table());
    loadFiles(8, 9);

    assertThat(filesIn("_ledger")).hasSize(2);
    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 9);
  }

  @Test
  void statisticsThatOthersComputeOrDropTakeNothingAway() {
    loadFiles(0, 2);
    rows("CALL system.compute_table_stats('" + loads.table() + "')");
    OtherEngine.deleteUnnamedFiles(table());
    Table table = table();
    table
        .statisticsFiles()
        .forEach(file -> table.updateStatistics().removeStatistics(file.snapshotId()).commit());

    loadFiles(2, 3);
    OtherEngine.deleteUnnamedFiles(table());
    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 3);
  }

  @Test
  void aRecordThatIsGoneIsStartedAnewAsTheMessageSays() {
    loads.load(loads.file("a.json", "{'sku':1}"), "--id-fields=sku");
    filesIn("_ledger").forEach(file -> file.toFile().delete());
    loads.file("b.json", "{'sku':2}");
    assertThat(loads.run(loads.folder()).exited(1).err()).contains("--action merge --files all");

    assertThat(loads.run(loads.folder(), "--action=merge", "--files=all").succeeded().err())
        .contains("A new one starts");

    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 2);
    assertThat(loads.ids()).containsExactly("1", "2");
  }

  @Test
  void aRecordThatCanOnlyBeInferredSaysSo() {
    loadFiles(0, 2);
    OtherEngine.compact(table());
    OtherEngine.compact(table());
    OtherEngine.expireAll(table());
    assertThat(loads.run(loads.folder()).succeeded().err()).isEmpty();
    for (int commit = 0; commit < 6; commit++) {
      table().updateProperties().set("pushes out", "metadata " + commit).commit();
    }

    Cli run = loads.run(loads.folder()).succeeded();
    assertThat(run.err()).contains("rolled back");
    assertThat(counts(run.line())).startsWith(0, 2);
  }

  @Test
  void aLargeRecordIsFoundFileByFile() {
    IntStream.range(0, 2100).forEach(id -> loads.file(id + ".json", "{'id':" + id + "}"));
    loads.load(loads.folder());
    assertThat(
            counts(
                loads.load(loads.folder().resolve("77.json"), loads.file("new.json", "{'id':-1}"))))
        .startsWith(1, 1);
    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 2101);
  }

  private void loadFiles(int from, int to) {
    IntStream.range(from, to)
        .forEach(id -> loads.load(loads.file(id + ".json", "{'id':" + id + "}")));
  }

  private List<Path> filesIn(String folder) {
    return OtherEngine.filesUnder(OtherEngine.path(table().location()).resolve(folder));
  }

  private Table table() {
    return loads.iceberg().orElseThrow();
  }
}
