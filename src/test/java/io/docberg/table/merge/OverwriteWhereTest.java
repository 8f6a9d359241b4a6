package io.docberg.table.merge;

import static io.docberg.job.load.Loads.counts;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.spark.version.SparkVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverwriteWhereTest {
  private static final String OVERWRITE = "--action=overwrite";

  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @Test
  void oneDayIsReloadedAloneAndTheRecordOfTheOthersStays() {
    Path first = loads.file("dt=2026-03-11/a.json", "{'id':1}");
    loads.file("dt=2026-03-12/a.json", "{'id':2}", "{'id':3}");
    loads.load(loads.folder(), "--columns=folder(dt)::date", "--partition-by=dt");
    Path mended = loads.file("dt=2026-03-12/a.json", "{'id':4}");
    String day = "--where=dt = '2026-03-12'";

    assertThat(loads.run(first, mended, OVERWRITE, day).exited(3).err())
        .contains("2026-03-11", "does not match", "is unchanged");
    assertThat(loads.load(mended, OVERWRITE, day, "--dry-run").get("rows_deleted").asInt())
        .isEqualTo(2);
    assertThat(loads.load(mended, OVERWRITE, day).get("rows_deleted").asInt()).isEqualTo(2);

    assertThat(loads.ids()).containsExactly("1", "4");
    assertThat(loads.iceberg().orElseThrow().snapshots()).hasSize(2);
    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 2);
    assertThat(counts(loads.load(mended, OVERWRITE, day, "--files=new"))).startsWith(0, 1);
  }

  @Test
  void oneFilesRowsAreReplacedByTheirLineage() {
    Path file =
        loads.file(
            "a.json",
            IntStream.range(0, 900).mapToObj("{'id':%d}"::formatted).toArray(String[]::new));
    loads.load(file, loads.file("b.json", "{'id':-1}"), "--lineage");
    for (String option : List.of("--dry-run", "--split-size=2000")) {
      assertThat(
              loads
                  .load(file, OVERWRITE, "--where=endswith(_source_file, '/a.json')", option)
                  .get("rows_deleted")
                  .asInt())
          .isEqualTo(900);
    }
    assertThat(loads.ids()).hasSize(901);
  }

  @Test
  void anyPredicateOnTheRowWillDo() {
    loads.load(loads.file("a.json", "{'id':1,'n':1}", "{'id':2,'n':5}", "{'id':3}"));
    String n =
        SparkVersion.BUILT == SparkVersion.V4_1 ? "doc:n::int" : "int(get_json_object(doc, '$.n'))";
    loads.load(
        loads.file("b.json", "{'id':4,'n':6}"), OVERWRITE, "--where=" + n + " + 1 BETWEEN 3 AND 9");
    assertThat(loads.ids()).containsExactly("1", "3", "4");

    Loads typed = new Loads(loads.folder());
    typed.load(typed.file("a.csv", "id,region", "1,eu", "2,us", "3,"));
    typed.load(typed.file("b.csv", "id,region", "4,EU"), OVERWRITE, "--where=upper(Region) = 'EU'");
    assertThat(typed.ids()).containsExactly("2", "3", "4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nowhere = 1",
        "id =",
        "rand() < 0.5",
        "id IN (SELECT '1')",
        "id = '1'; DROP TABLE x",
        "count(*) > 1"
      })
  void anythingElseIsWrongUsage(String predicate) {
    Path file = loads.file("a.json", "{'id':1}");
    assertThat(loads.run(file, OVERWRITE, "--where", predicate).exited(2).err())
        .contains("--where");
  }
}
