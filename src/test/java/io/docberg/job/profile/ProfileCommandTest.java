package io.docberg.job.profile;

import static io.docberg.testing.SharedSpark.newTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileCommandTest {
  @TempDir Path folder;

  @Test
  void documentsAndTheirChunksShowTheSameTree() throws Exception {
    Path source =
        Files.write(
            folder.resolve("a.json"),
            List.of(
                "{\"at\":{\"$date\":1000},\"items\":[{\"q\":4},{\"q\":2.5},{\"q\":\"n/a\"},{}],\"a b\":true}",
                "{\"at\":null}"));
    String documents = newTable();
    String chunks = newTable();
    Cli.run("load", source, "--table", documents).succeeded();
    Cli.run("split", source, "--table", chunks, "--max-chunk-size", 32).succeeded();

    assertThat(Cli.run("profile", "--table", documents).succeeded().out())
        .isEqualTo(Cli.run("profile", "--table", chunks).succeeded().out())
        .isEqualTo(
            """
            PATH       TYPES                      COUNT  FILLED  EXAMPLE
            $          object                         2    100%
              ["a b"]  boolean                        1     50%  true
              at       timestamp 1, null 1            1     50%  "1970-01-01T00:00:01Z"
              items    array                          1     50%
                [*]    object                         4    100%
                  q    decimal(18,1) 2, string 1      3     75%  4
            """);
    assertThat(Cli.runJson("profile", "--table", chunks).succeeded().lines())
        .last()
        .hasToString(
            "{\"path\":\"$.items[*].q\",\"types\":{\"decimal(18,1)\":2,\"string\":1},\"filled\":3,\"out_of\":4,\"example\":\"4\"}");
  }

  @Test
  void refusesATableOfAnotherKind() {
    String table = newTable();
    SharedSpark.session().sql("CREATE TABLE " + table + " (id INT) USING iceberg");

    assertThat(Cli.run("profile", "--table", table).exited(2).err())
        .contains("neither a document table");
  }
}
