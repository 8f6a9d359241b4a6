package io.docberg.ingest;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The record of loaded files, through all that may happen to its table. */
class LoadedFilesTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
    loads.file("a.json", "{'id':1}");
  }

  @Test
  void appendsOnlyNewFilesAndRefusesAChangedOne() {
    assertThat(loadAll()).containsExactly(1, 0);
    loads.file("b.json", "{'id':2}");
    assertThat(loadAll()).containsExactly(1, 1);
    long snapshot = table().currentSnapshot().snapshotId();
    assertThat(loadAll()).containsExactly(0, 2);
    assertThat(table().currentSnapshot().snapshotId()).isEqualTo(snapshot);

    loads.file("a.json", "{'id':1,'v':2}");
    assertThat(loads.run(loads.folder()).exited(3).err())
        .contains("a.json", "merge", "overwrite", "--files all");
    assertThat(loadAll("--action", "merge", "--files", "new")).containsExactly(1, 1);
    assertThat(loadAll()).containsExactly(0, 2);
    assertThat(loadAll("--files", "all")).containsExactly(2, 0);
    assertThat(loads.ids()).containsExactly("1", "1", "2", "2");
  }

  @Test
  void survivesCompactionExpiryAndOrphanRemoval() throws IOException {
    loadAll();
    loads.file("b.json", "{'id':2}");
    loadAll();
    rows(
        "ALTER TABLE %s SET TBLPROPERTIES ('write.metadata.delete-after-commit.enabled' = 'true', 'write.metadata.previous-versions-max' = '1')"
            .formatted(loads.table()));
    call("rewrite_data_files", "options => map('rewrite-all', 'true')");
    call("expire_snapshots", "older_than => TIMESTAMP '2999-01-01', retain_last => 1");
    table().updateProperties().set("pushes", "out the metadata that had the loads").commit();
    try (Stream<Path> files =
        Files.walk(SharedSpark.warehouse().resolve(loads.table().replace('.', '/')))) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
      }
    }
    call("remove_orphan_files", "dry_run => false");

    assertThat(table().snapshots()).hasSize(1);
    assertThat(loadAll()).containsExactly(0, 2);
    assertThat(history()).hasSize(2);
    assertThat(loads.ids()).containsExactly("1", "2");
  }

  @Test
  void goesBackWithARollbackAlsoAfterExpiry() {
    loadAll();
    rows("INSERT INTO " + loads.table() + " VALUES ('x', '{}')");
    long before = table().currentSnapshot().snapshotId();
    loads.file("b.json", "{'id':2}");
    loadAll();

    table().manageSnapshots().rollbackTo(before).commit();
    table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    assertThat(history()).hasSize(1);
    assertThat(loadAll()).containsExactly(1, 1);
    assertThat(loads.ids()).containsExactly("1", "2", "x");
  }

  @Test
  void restartsWithAnOverwriteAndIsVoidOnceTheTableWasEmpty() {
    loadAll();
    loads.load(loads.file("b.json", "{'id':2}"), "--action", "overwrite");
    assertThat(loadAll()).containsExactly(1, 1);

    rows("TRUNCATE TABLE " + loads.table());
    assertThat(loadAll()).containsExactly(2, 0);

    rows(
        "ALTER TABLE %s SET TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"
            .formatted(loads.table()));
    rows("DELETE FROM " + loads.table() + " WHERE length(doc) > 0");
    assertThat(loadAll()).containsExactly(2, 0);

    rows("DROP TABLE " + loads.table());
    assertThat(loadAll()).containsExactly(2, 0);
    assertThat(loads.ids()).containsExactly("1", "2");
  }

  @Test
  void listsLoadsWithTheirFilesAndKeepsThemOutOfTheMetadata() {
    List<JsonNode> receipts = new ArrayList<>();
    for (int load = 0; load < 6; load++) {
      receipts.add(loads.load(loads.file("part-" + load + ".json", "{'id':" + load + "}")));
    }

    List<JsonNode> history = history();
    assertThat(history).hasSize(6);
    for (int load = 0; load < 6; load++) {
      assertThat(history.get(load).properties()).containsAll(receipts.get(load).properties());
      assertThat(history.get(load).get("files").findValuesAsText("uri"))
          .singleElement()
          .asString()
          .endsWith("/part-" + load + ".json");
    }
    assertThat(Cli.run("history", "--table", loads.table(), "--files").succeeded().out())
        .contains(receipts.get(0).get("load_id").asText(), "1 written", "part-5.json (9 bytes)");
    assertThat(TableMetadataParser.toJson(((HasTableOperations) table()).operations().current()))
        .doesNotContain("part-");
  }

  /** The files loaded and skipped in a load of the whole folder. */
  private List<Integer> loadAll(Object... options) {
    return counts(
            loads.load(Stream.concat(Stream.of(loads.folder()), Stream.of(options)).toArray()))
        .subList(0, 2);
  }

  private List<JsonNode> history() {
    return Cli.runJson("history", "--table", loads.table(), "--files").succeeded().lines();
  }

  private void call(String procedure, String arguments) {
    rows("CALL system.%s(table => '%s', %s)".formatted(procedure, loads.table(), arguments));
  }

  private Table table() {
    return loads.iceberg().orElseThrow();
  }
}
