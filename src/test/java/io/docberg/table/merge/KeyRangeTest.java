package io.docberg.table.merge;

import static io.docberg.testing.SharedSpark.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.job.load.Loads;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyRangeTest {
  @TempDir Path folder;

  private static String[] documents(int from, int to, String version) {
    return IntStream.range(from, to)
        .mapToObj(number -> "{'_id':'65a1f0c2e4b0a1b2%08x','v':'%s'}".formatted(number, version))
        .toArray(String[]::new);
  }

  @Test
  void aMergeReadsNoFileOutsideItsKeysAndFindsRowsPastSkippedRowGroups() throws IOException {
    Loads loads = new Loads(folder);
    loads.load(loads.file("a.json", documents(0, 10, "old")));
    Path first =
        Path.of(
            URI.create(column("SELECT file_path FROM iceberg." + loads.table() + ".files").get(0)));
    loads
        .iceberg()
        .orElseThrow()
        .updateProperties()
        .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "2000")
        .commit();
    loads.load(loads.file("b.json", documents(10, 1000, "old")));

    Path away = Files.move(first, folder.resolve("away"));
    JsonNode merged =
        loads.load(loads.file("c.json", documents(500, 520, "new")), "--action=merge");
    Files.move(away, first);

    assertThat(merged.get("rows_deleted").asInt()).isEqualTo(20);
    assertThat(loads.docs())
        .containsExactlyElementsOf(
            Stream.of(
                    documents(0, 500, "old"),
                    documents(500, 520, "new"),
                    documents(520, 1000, "old"))
                .flatMap(Stream::of)
                .toList());
  }

  @Test
  void keysAtTheEndsOfUnicodeStillMeet() {
    Loads loads = new Loads(folder);
    List<String> ids =
        List.of("", "z".repeat(100), "\uFFFD", "😀".repeat(70), "\uDBFF\uDFFF".repeat(70));
    loads.load(
        loads.file(
            "all.json", ids.stream().map(id -> "{'id':'" + id + "'}").toArray(String[]::new)));
    for (int first = 0; first < ids.size(); first++) {
      String[] two =
          Stream.of(first, (first + 1) % ids.size())
              .map(at -> "{'id':'" + ids.get(at) + "'}")
              .toArray(String[]::new);
      assertThat(
              loads.load(loads.file("two.json", two), "--action=merge").get("rows_deleted").asInt())
          .isEqualTo(2);
    }
  }
}
