package io.docberg.ingest;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Merges of different documents whose ids read the same. */
class IdCheckTest {
  private static final String MERGE = "--action=merge";
  private static final String HEX = "65a1f0c2e4b0a1b2c3d4e5f6";

  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1                                                | '1'
          'true'                                           | true
          {'$numberLong':'7'}                              | '7'
          {'$oid':'65a1f0c2e4b0a1b2c3d4e5f6'}              | '65a1f0c2e4b0a1b2c3d4e5f6'
          '000000000000000000000001'                       | {'$oid':'000000000000000000000001'}
          {'$uuid':'3b241101-e2bb-4255-8caf-4136c566a962'} | '3b241101-e2bb-4255-8caf-4136c566a962'
          """)
  void theLoserIsARejectWithItsBytes(String loser, String winner) {
    String lost = "{'_id':%s,'n':1}".formatted(loser);
    Path file = loads.file("a.json", "{'_id':'other'}", lost, "{'_id':%s,'n':2}".formatted(winner));

    assertThat(counts(loads.load(file, MERGE, "--dry-run"))).containsExactly(1, 0, 3, 2, 1, 0);
    assertThat(counts(loads.load(file, MERGE))).containsExactly(1, 0, 3, 2, 1, 0);

    assertThat(loads.docs()).hasSize(2).anyMatch(doc -> doc.endsWith("'n':2}"));
    assertThat(
            rows(
                "SELECT record_number, string(raw), contains(reason, 'reads the same') FROM "
                    + loads.rejects()))
        .containsExactly(List.of("2", Loads.json(lost), "true"));
  }

  @Test
  void theRankDecidesWhichLosesAlsoAmongSeveralFields() {
    Path file =
        loads.file(
            "a.json",
            "{'r':1,'k':'" + HEX + "','v':2}",
            "{'r':1,'k':{'$oid':'" + HEX + "'},'v':1}");

    assertThat(counts(loads.load(file, MERGE, "--id-fields=r,k", "--order-by=v")))
        .containsExactly(1, 0, 2, 1, 1, 0);
    assertThat(loads.docs()).singleElement().asString().endsWith("'v':2}");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStoredRowIsNotReplacedByItsIdsText(boolean bySql) {
    if (bySql) {
      rows(
          "CREATE TABLE %s USING iceberg AS SELECT '1' AS id, '{\"id\":1}' AS doc"
              .formatted(loads.table()));
    } else {
      loads.load(loads.file("a.json", "{'id':1}"));
    }

    assertThat(counts(loads.load(loads.file("b.json", "{'id':'1'}", "{'id':'2'}"), MERGE)))
        .containsExactly(1, 0, 2, 1, 1, 0);
    assertThat(counts(loads.load(loads.file("c.json", "{'id':1,'n':1}", "{'id':2}"), MERGE)))
        .containsExactly(1, 0, 2, 1, 1, 0);
    assertThat(loads.docs()).containsExactly("{'id':1,'n':1}", "{'id':'2'}");
  }

  @Test
  void aCellOfCsvAndAnExportedObjectIdFindTheirRows() {
    loads.load(loads.file("a.json", "{'_id':1}", "{'_id':{'$oid':'" + HEX + "'}}"));

    assertThat(counts(loads.load(loads.file("b.csv", "_id,n", "1,2"), MERGE)))
        .containsExactly(1, 0, 1, 1, 0, 0);
    assertThat(counts(loads.load(loads.file("c.json", "{'_id':'" + HEX + "','n':2}"), MERGE)))
        .containsExactly(1, 0, 1, 1, 0, 0);
    assertThat(loads.docs()).hasSize(2).allMatch(doc -> doc.contains("'n'"));
  }

  @Test
  void noFhirResourceReplacesOneOfAnotherType() {
    Path patients =
        loads.file(
            "Patient.ndjson",
            "{'resourceType':'Patient','id':'p'}",
            "{'resourceType':'Patient','id':'1'}");
    Path conditions = loads.file("Condition.ndjson", "{'id':'1','resourceType':'Condition'}");

    assertThat(loads.run(patients, conditions, MERGE).exited(3).err())
        .contains("--id-fields resourceType,id");
    loads.load(patients);
    loads.load(loads.file("Encounter.ndjson", "{'resourceType':'Encounter','id':'e'}"), MERGE);
    assertThat(loads.run(conditions, MERGE).exited(3).err())
        .contains("Condition", "Patient", "--action overwrite");
    assertThat(loads.docs()).hasSize(3).noneMatch(doc -> doc.contains("Condition"));

    loads.load(loads.folder(), "--action=overwrite", "--id-fields=resourceType,id");
    assertThat(counts(loads.load(loads.folder(), MERGE))).containsExactly(3, 0, 4, 4, 0, 0);
  }

  @Test
  void standardInputIsRefusedOnlyWhereIdsDoClash() {
    assertThat(
            mergeInput(
                    "{'id':1} {'id':'2'} {'resourceType':'A','id':'a'} {'resourceType':'B','id':'b'}")
                .status())
        .isZero();

    assertThat(mergeInput("{'id':'1'}").exited(3).err()).contains("from a file");
    assertThat(mergeInput("{'resourceType':'A','id':'b'}").exited(3).err())
        .contains("resourceType,id");
    assertThat(loads.ids()).containsExactly("1", "2", "a", "b");
  }

  private Cli mergeInput(String records) {
    InputStream before = System.in;
    System.setIn(new ByteArrayInputStream(Loads.json(records).getBytes(UTF_8)));
    try {
      return loads.run("-", MERGE);
    } finally {
      System.setIn(before);
    }
  }
}
