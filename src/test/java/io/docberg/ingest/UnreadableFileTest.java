package io.docberg.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A text file with no good record, beside good files. */
class UnreadableFileTest {
  private static final String ERROR_PAGE = "<h1>502 Bad Gateway</h1>";

  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
    loads.file("a.json", "{'id':1}");
  }

  @Test
  void isNamedThenPassedOverAndLoadedOnceItIsReplaced() {
    loads.file("b.json", ERROR_PAGE);
    loads.file("empty.json");

    assertThat(loads.run(loads.folder()).succeeded().err())
        .containsPattern("Nothing was loaded from \\S*/b.json, where");
    assertThat(Cli.runJson("history", "--table", loads.table(), "--files").succeeded().out())
        .containsOnlyOnce("\"version\":\"rejected:");
    assertThat(loads.load(loads.folder()).get("files_skipped").asInt()).isEqualTo(3);

    loads.file("b.json", "{'id':2}");
    loads.load(loads.folder());

    assertThat(loads.ids()).containsExactly("1", "2");

    loads.file("b.json", "{'id':2}", "{'id':3}");

    assertThat(loads.run(loads.folder()).exited(3).err()).contains("has changed since");
  }

  @Test
  void stillCountsAsLoadedIfAnEarlierVersionGaveRows() {
    loads.file("b.json", "{'id':2}");
    loads.load(loads.folder());
    loads.file("b.json", ERROR_PAGE);
    loads.load(loads.folder(), "--action", "merge");
    loads.file("b.json", "{'id':2,'v':2}");

    assertThat(loads.run(loads.folder()).exited(3).err()).contains("has changed since");
  }
}
