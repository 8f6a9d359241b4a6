package io.docberg.table.commit;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.spark.version.Scala;
import io.docberg.testing.Cli;
import io.docberg.testing.FaultyCatalog;
import io.docberg.testing.OtherEngine;
import io.docberg.testing.SharedSpark;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a table's properties, its catalog and the session ask of a write. */
class TablePropertiesTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder, FaultyCatalog.newTable());
  }

  @AfterEach
  void unsetAudit() {
    rows("RESET spark.wap.branch");
    rows("RESET spark.wap.id");
  }

  @Test
  void anEncryptedTableStaysReadableAndNoFileShowsItsValues() {
    create(
        "'format-version' = '3', 'encryption.key-id' = 'k', 'write.parquet.compression-codec' = 'uncompressed'");
    String flat = loads.table() + "_flat";
    loads.load(loads.file("a.json", "{'id':1,'v':['secret']}", "{'id':2}", "{'id':3}", "secret"));
    loads.load(loads.file("b.json", "{'id':2,'v':['secret2']}"), "--action=merge");
    loads.load(loads.file("c.json", "{'id':3,'v':[]}"), "--action=merge");
    Cli.run("flatten", "--table", loads.table(), "--into", flat).succeeded();
    Cli.run("flatten", "--table", loads.table(), "--into", flat).succeeded();

    assertThat(loads.docs())
        .containsExactly("{'id':1,'v':['secret']}", "{'id':2,'v':['secret2']}", "{'id':3,'v':[]}");
    assertThat(column("SELECT value FROM " + flat + "__v ORDER BY 1"))
        .containsExactly("secret", "secret2");
    assertThat(column("SELECT string(raw) FROM " + loads.rejects())).containsExactly("secret");
    assertThat(
            OtherEngine.filesUnder(
                OtherEngine.path(loads.iceberg().orElseThrow().location()).getParent()))
        .allSatisfy(
            file ->
                assertThat(file)
                    .content(StandardCharsets.ISO_8859_1)
                    .doesNotContain("secret")
                    .doesNotStartWith("PAR1"));
  }

  @Test
  void aKeyThatTheCatalogIgnoresIsRefused() {
    loads = new Loads(loads.folder());
    create("'format-version' = '3', 'encryption.key-id' = 'k'");
    assertThat(loads.run(loads.file("a.json", "{'id':1}")).exited(2).err())
        .contains("does not encrypt");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void copyOnWriteLeavesNoDeleteFile(int format) {
    create("'format-version' = '" + format + "'");
    loads.load(loads.file("a.json", "{'id':1}", "{'id':2}", "{'id':3}"));
    loads.load(loads.file("b.json", "{'id':1,'v':1}"), "--action=merge");
    loads
        .iceberg()
        .orElseThrow()
        .updateProperties()
        .set("write.merge.mode", "copy-on-write")
        .commit();

    loads.load(loads.file("c.json", "{'id':2,'v':1}", "{'id':2,'v':2}"), "--action=merge");

    assertThat(loads.docs()).containsExactly("{'id':1,'v':1}", "{'id':2,'v':2}", "{'id':3}");
    assertThat(rows("SELECT * FROM " + loads.table() + ".delete_files")).isEmpty();
  }

  @Test
  void theFormatOfDeletesIsHonouredAndWhatIsNotIsNamed() {
    create("'write.delete.format.default' = 'avro', 'write.upsert.enabled' = 'true'");
    rows("ALTER TABLE " + loads.table() + " WRITE ORDERED BY id");

    Cli run = loads.run(loads.file("a.json", "{'id':1}", "{'id':1}"), "--action=merge");

    assertThat(run.succeeded().err())
        .contains("sort order", "write.distribution-mode=range", "write.upsert.enabled=true");
    assertThat(column("SELECT file_format FROM " + loads.table() + ".delete_files"))
        .containsExactly("AVRO");
  }

  @Test
  void aBranchHasItsOwnRowsAndRecordUntilItIsPublished() {
    create("'write.wap.enabled' = 'true'");
    loads.load(loads.file("a.json", "{'id':1}"));
    Path audited = loads.file("b.json", "{'id':2}");
    rows("SET spark.wap.branch = audit");
    rows(
        "PROC iceberg.system.import(source => '%s', table => '%s')"
            .formatted(audited, loads.table()));
    assertThat(loads.run(audited, "--branch=other").exited(2).err()).contains("spark.wap.branch");
    rows("RESET spark.wap.branch");

    assertThat(loads.ids()).containsExactly("1");
    assertThat(counts(loads.load(loads.folder(), "--dry-run"))).startsWith(1, 1);
    assertThat(counts(loads.load(loads.folder(), "--branch=audit"))).startsWith(0, 2);
    assertThat(Cli.runJson("history", "--table", loads.table(), "--branch=audit").lines())
        .hasSize(2);

    rows("CALL faulty.system.fast_forward('%s', 'main', 'audit')".formatted(loads.table()));
    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 2);
    assertThat(loads.ids()).containsExactly("1", "2");
  }

  @Test
  void stagedSnapshotsAndTagsAreRefused() {
    create("'write.wap.enabled' = 'true'");
    Path file = loads.file("a.json", "{'id':1}");
    loads.load(file);
    rows("ALTER TABLE " + loads.table() + " CREATE TAG first");
    assertThat(loads.run(file, "--files=all", "--branch=first").exited(2).err())
        .contains("is a tag");
    rows("SET spark.wap.id = 7");
    assertThat(loads.run(file, "--files=all").exited(2).err()).contains("spark.wap.branch");
    assertThat(loads.ids()).containsExactly("1");
  }

  @Test
  void aFirstLoadLandsInsideATableWhoseLocationIsUnique() {
    String faulty = "spark.sql.catalog.faulty";
    var settings = SharedSpark.session().conf();
    for (String key : Scala.list(settings.getAll().keys().toList())) {
      if (key.startsWith(faulty)) {
        settings.set(key.replace(faulty, "spark.sql.catalog.uniquely"), settings.get(key));
      }
    }
    settings.set("spark.sql.catalog.uniquely.unique-table-location", "true");
    loads = new Loads(loads.folder(), loads.table().replace("faulty", "uniquely"));

    loads.load(loads.file("a.json", "{'id':1}"));
    OtherEngine.deleteUnnamedFiles(loads.iceberg().orElseThrow());

    String location = loads.iceberg().orElseThrow().location();
    assertThat(location).doesNotEndWith("/t");
    assertThat(column("SELECT _file FROM " + loads.table()))
        .singleElement()
        .asString()
        .contains(OtherEngine.path(location) + "/");
    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 1);
  }

  private void create(String properties) {
    rows("CREATE NAMESPACE IF NOT EXISTS " + loads.table().replaceFirst("\\.[^.]+$", ""));
    rows(
        "CREATE TABLE %s (id string, doc string) USING iceberg TBLPROPERTIES (%s)"
            .formatted(loads.table(), properties));
  }
}
