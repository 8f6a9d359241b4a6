package io.docberg.job.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.testing.Cli;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriftTest {
  private Loads loads;
  private int files;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  private Path next(String... documents) {
    return loads.file(files++ + ".json", documents);
  }

  private List<String> drift(String... documents) {
    List<String> news = new ArrayList<>();
    loads
        .load(next(documents), "--on-drift=warn")
        .required("drift")
        .forEach(one -> news.add(one.get("path").asText() + " " + one.get("type").asText()));
    return news;
  }

  @Test
  void eachNewPathAndKindIsReportedOnce() {
    assertThat(drift("{'id':1,'email':'a','items':[{'qty':1}],'note':'x'}")).isEmpty();
    String renamed =
        "{'id':2.5,'mail':{'post code':true},'items':[{'qty':'2'}],'note':null,'gap':null}";
    assertThat(drift(renamed))
        .containsExactly(
            "$.gap null",
            "$.items[*].qty string",
            "$.mail object",
            "$.mail[\"post code\"] boolean");
    Cli.run("maintain", "--table", loads.table(), "--older-than", "0s").succeeded();
    assertThat(drift(renamed, "{'gap':[]}")).containsExactly("$.gap array");
  }

  @Test
  void failLeavesTheTableUnchangedUntilWarnAcceptsTheChange() {
    loads.load(next("{'id':1}"), "--on-drift=fail");
    Path changed = next("{'id':2,'new':1}");
    assertThat(loads.run(changed, "--on-drift=fail").exited(3).err())
        .contains("$.new (number)", "--on-drift warn");
    loads.run(changed, "--on-drift=fail", "--dry-run").exited(3);
    assertThat(loads.ids()).containsExactly("1");
    assertThat(loads.run(changed, "--on-drift=warn").succeeded().err()).containsOnlyOnce("$.new");
    loads.load(next("{'id':3,'new':2}"), "--on-drift=fail");
  }

  @Test
  void whatWasLoadedWithoutTheOptionIsLearnedAndARollbackForgets() {
    loads.load(next("{'id':1,'a':1}"));
    assertThat(drift("{'id':2,'a':1,'b':1}")).containsExactly("$.b number");
    JsonNode plain = loads.load(next("{'id':3,'c':1}"));
    assertThat(drift("{'id':4,'c':1,'d':1}")).containsExactly("$.d number");
    loads
        .iceberg()
        .orElseThrow()
        .manageSnapshots()
        .rollbackTo(plain.get("snapshot_id").asLong())
        .commit();
    assertThat(drift("{'id':5,'d':1}")).containsExactly("$.d number");
  }

  @Test
  void theKeysOfAMapAreNoDriftButItsValuesAre() {
    assertThat(drift(withKeys(0, "1"))).isEmpty();
    assertThat(drift(withKeys(150, "1"))).isEmpty();
    assertThat(drift(withKeys(300, "'x'"))).containsExactly("$.by.* string");
  }

  private static String[] withKeys(int first, String value) {
    return IntStream.range(first, first + 150)
        .mapToObj(key -> "{'by':{'k" + key + "':" + value + "}}")
        .toArray(String[]::new);
  }

  @Test
  void aDroppedFieldIsNoDriftAndATypedTableDoesNotTakeTheOption() {
    loads.load(next("{'id':1}"), "--on-drift=fail", "--drop-fields=ssn", "--optional-masks");
    loads.load(next("{'id':2,'ssn':'x'}"), "--on-drift=fail");
    new Loads(loads.folder())
        .run(next("{'id':1}"), "--layout=columns", "--on-drift=warn")
        .exited(2);
  }
}
