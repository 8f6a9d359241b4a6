package io.docberg.ingest.read;

import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordNumbersTest {
  private static final List<String> FORMS =
      List.of(
          "{'id':%d}\n",
          "{'id':%d,'a':{'b':'} '}}\r\n", "{\n  'id':%d,\n  'a':{}\n}\n", "{'id':%d} ");

  @ParameterizedTest
  @ValueSource(strings = {"documents", "columns"})
  void rangesNumberRecordsAsOneTaskDoes(String layout, @TempDir Path folder) {
    Random random = new Random(23);
    StringBuilder text = new StringBuilder();
    int good = 0;
    for (int number = 1; number <= 3000; number++) {
      if (number % 500 == 7) {
        text.append("\n{'id':oops}\n");
      } else {
        text.append(FORMS.get(random.nextInt(FORMS.size())).formatted(number));
        good++;
      }
    }
    Loads loads = new Loads(folder);

    loads.load(
        loads.file("a.json", text.toString()),
        "--lineage",
        "--split-size=9000",
        "--max-rejects=10",
        "--layout=" + layout);

    assertThat(
            rows(
                "SELECT count_if(_record_number = id), count(DISTINCT _file) > 3 FROM "
                    + loads.table()))
        .containsExactly(List.of(String.valueOf(good), "true"));
  }
}
