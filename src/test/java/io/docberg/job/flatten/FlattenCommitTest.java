package io.docberg.job.flatten;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import io.docberg.testing.FaultyCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A flatten commits table by table, and anything may happen in between. */
class FlattenCommitTest {
  private Loads loads;
  private String flat;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
    flat = FaultyCatalog.newTable();
    load(1, 2, 3);
    flatten().succeeded();
    load(4, 1, 2);
  }

  @Test
  void afterADeathAChildJoinsItsOwnParentOrNoneUntilTheNextRun() {
    assertThat(FaultyCatalog.with(FaultyCatalog.dyingAt("swap t"), this::flatten).exited(1).err())
        .contains("1 of 2 tables");
    assertThat(column("SELECT count(*) FROM " + flat + "__tags")).containsExactly("3");
    assertThat(joined()).containsExactly("11", "22");

    // The source is as the root has it again, so only the marks can tell that a child is not.
    load(1, 2, 3);
    assertThat(flatten().succeeded().err()).contains("has not committed all its tables");
    assertThat(joined()).containsExactly("11", "22", "33");
  }

  @Test
  void aCommitThatLosesARaceIsTriedAgain() {
    FaultyCatalog.with(
            FaultyCatalog.once("swap t", () -> rows("DELETE FROM " + flat + " WHERE id = 1")),
            this::flatten)
        .succeeded();
    assertThat(joined()).containsExactly("11", "22", "44");
  }

  @Test
  void aRunThatAnotherOvertakesAddsNoRowTwice() {
    FaultyCatalog.with(
            FaultyCatalog.once("swap t__tags", () -> flatten().succeeded()), this::flatten)
        .succeeded();
    assertThat(column("SELECT value FROM " + flat + "__tags ORDER BY 1"))
        .containsExactly("1", "2", "4");
    assertThat(joined()).containsExactly("11", "22", "44");
  }

  private void load(int... ids) {
    loads.load(
        loads.file(
            "a.json",
            IntStream.of(ids)
                .mapToObj("{'id':%1$d,'tags':[%1$d]}"::formatted)
                .toArray(String[]::new)),
        "--action=overwrite");
  }

  private Cli flatten() {
    return Cli.run("flatten", "--table", loads.table(), "--into", flat);
  }

  private List<String> joined() {
    return column(
        "SELECT concat(id, value) FROM %1$s p JOIN %1$s__tags c ON c._parent_row_id = p._ROW_ID ORDER BY 1"
            .formatted(flat));
  }
}
