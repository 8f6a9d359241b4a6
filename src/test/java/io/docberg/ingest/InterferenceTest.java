package io.docberg.ingest;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What may happen while a load's tasks read. */
class InterferenceTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @Test
  void aRetriedTaskChangesNoCount() {
    Path file =
        loads.file(
            "a.json",
            IntStream.range(0, 40_000)
                .mapToObj(line -> line % 1000 == 1 ? "{'bad'}" : "{'id':" + line % 30_000 + "}")
                .toArray(String[]::new));
    AtomicInteger failures = new AtomicInteger();
    String source =
        HookedFiles.source(
            file,
            position -> {
              if (position > 400_000 && TaskContext.get().attemptNumber() == 0) {
                failures.incrementAndGet();
                throw new IOException("the disk hiccuped");
              }
            });

    assertThat(counts(loads.load(source, "--action", "merge")))
        .containsExactly(1, 0, 40_000, 29_970, 40, 9990);

    assertThat(failures).hasPositiveValue();
    assertThat(loads.ids()).hasSize(29_970).doesNotHaveDuplicates();
    assertThat(column("SELECT record_number FROM " + loads.rejects()))
        .hasSize(40)
        .doesNotHaveDuplicates();
  }

  @Test
  void aFileThatChangesOrVanishesFailsTheLoad() {
    Path file = loads.file("a.json", "{'id':1}");

    Cli grown =
        loads.run(
            once(file, position -> Files.writeString(file, "{}\n", StandardOpenOption.APPEND)));
    Cli gone = loads.run(once(file, position -> Files.delete(file)));

    assertThat(grown.exited(1).err()).contains("a.json", "changed", "is unchanged");
    assertThat(gone.exited(1).err()).contains("a.json", "vanished");
    assertThat(loads.iceberg()).isEmpty();
  }

  @Test
  void anotherWritersCommitIsKeptAndMergedWith() {
    loads.load(loads.file("a.json", "{'id':1}", "{'id':2}"));
    Path changes = loads.file("b.json", "{'id':1,'v':2}", "{'id':3,'v':2}");

    loads.load(
        meanwhile(
            changes,
            "INSERT INTO %s VALUES ('3', '{}'), ('4', '{}')",
            "CALL system.rewrite_data_files(table => '%s', options => map('rewrite-all', 'true'))"),
        "--action",
        "merge");

    assertThat(loads.docs()).containsExactly("{'id':1,'v':2}", "{'id':2}", "{'id':3,'v':2}", "{}");
  }

  @Test
  void anOverwriteTellsOfACommitThatItReplaces() {
    loads.load(loads.file("a.json", "{'id':1}"));

    Cli run =
        loads.run(
            meanwhile(loads.file("b.json", "{'id':2}"), "INSERT INTO %s VALUES ('3', '{}')"),
            "--action",
            "overwrite");

    assertThat(run.succeeded().err()).contains("Another writer committed");
    assertThat(loads.ids()).containsExactly("2");
    assertThat(loads.iceberg().orElseThrow().snapshots()).hasSize(3);
  }

  /** A source during whose reading the statements run on the table. */
  private String meanwhile(Path file, String... statements) {
    return once(
        file,
        position ->
            CompletableFuture.runAsync(
                    () -> Stream.of(statements).forEach(sql -> rows(sql.formatted(loads.table()))))
                .join());
  }

  private static String once(Path file, HookedFiles.Hook hook) {
    AtomicBoolean done = new AtomicBoolean();
    return HookedFiles.source(
        file,
        position -> {
          if (!done.getAndSet(true)) {
            hook.beforeRead(position);
          }
        });
  }
}
