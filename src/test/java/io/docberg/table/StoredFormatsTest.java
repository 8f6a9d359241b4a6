package io.docberg.table;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import io.docberg.testing.OtherEngine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spells out what version 1 stores, which every later release must go on reading. */
class StoredFormatsTest {
  private static final String SEGMENT =
      """
      {"version":%d,"previous":null,"loads":[{"time":"2026-12-25T20:00:00Z","receipt":{\
      "table":"iceberg.a.b","action":"append","load_id":"first","snapshot_id":7,"files_loaded":1,\
      "files_skipped":0,"records_read":1,"rows_written":1,"rejected":0,"superseded":0,"seconds":0.5},\
      "restarts":false,"files":[{"uri":"file:%s","size":%d,"version":"%d"}]}]}""";

  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @Test
  void readsTheRecordAndSettingsOfVersion1() throws IOException {
    store(1);
    loads.file("b.json", "{'sku':'new','at':{'$date':0}}");

    assertThat(counts(loads.load(loads.folder()))).startsWith(1, 1);
    assertThat(loads.ids()).containsExactly("new", "old");
    assertThat(loads.docs().get(0)).contains("$date");
    assertThat(Cli.run("history", "--table", loads.table()).succeeded().out())
        .contains("load first");
  }

  @Test
  void refusesTheRecordOfALaterVersion() throws IOException {
    store(2);

    assertThat(loads.run(loads.folder()).exited(1).err()).contains("a newer docberg");
  }

  private void store(int version) throws IOException {
    Path file = loads.file("a.json", "{'sku':'old'}").toRealPath();
    rows("CREATE TABLE " + loads.table() + " USING iceberg AS SELECT 'old' AS id, '{}' AS doc");
    Table table = loads.iceberg().orElseThrow();
    String segment = table.location() + "/_ledger/first/1.json.gz";
    try (OutputStream out = new GZIPOutputStream(table.io().newOutputFile(segment).create())) {
      out.write(
          SEGMENT
              .formatted(
                  version, file, Files.size(file), Files.getLastModifiedTime(file).toMillis())
              .getBytes(UTF_8));
    }
    table
        .newAppend()
        .set("docberg.ledger", segment)
        .set("docberg.setting.id-fields", "sku")
        .set("docberg.setting.wrappers", "none")
        .commit();
    table.updateProperties().set("docberg.ledger", segment).commit();
  }

  @Test
  void aDeletedRecordOfVersion1HasAWayForward() throws IOException {
    store(1);
    OtherEngine.deleteUnnamedFiles(loads.iceberg().orElseThrow());
    assertThat(loads.run(loads.folder()).exited(1).err()).contains("--action merge --files all");

    loads.load(loads.folder(), "--action=merge", "--files=all");

    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 1);
    assertThat(loads.ids()).containsExactly("old");
  }

  @Test
  void theFirstWriteMakesARecordOfVersion1Safe() throws IOException {
    store(1);
    loads.load(loads.file("b.json", "{'sku':'new'}"));
    OtherEngine.deleteUnnamedFiles(loads.iceberg().orElseThrow());

    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 2);
  }
}
