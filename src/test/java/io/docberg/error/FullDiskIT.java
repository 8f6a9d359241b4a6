package io.docberg.error;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Prerequisites;
import io.docberg.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A limit on the size of files makes a write fail as a full disk does, and needs no privilege. */
@Tag("slow")
class FullDiskIT {
  @TempDir Path folder;

  @Test
  void aLoadWithoutRoomSaysSoLeavesNoFileAndWorksOnceThereIsRoom() throws IOException {
    Random random = new Random(1);
    byte[] noise = new byte[9000];
    StringBuilder records = new StringBuilder();
    for (int id = 0; id < 1000; id++) {
      random.nextBytes(noise);
      records.append("{\"x\":\"").append(Base64.getEncoder().encodeToString(noise)).append("\"}\n");
    }
    Files.writeString(folder.resolve("a.json"), records);
    List<String> load = List.of("load", "a.json", "--table", "a.b", "--output", "json");
    Path launcher = Prerequisites.jar().resolveSibling("../submit/docberg");

    // Three megabytes hold the native libraries that Java unpacks.
    Processes.Finished full =
        Processes.command("bash", "-c", "ulimit -f 3000 && exec \"$@\"", "-", launcher, load)
            .env("DOCBERG_CLASS_ARCHIVE", "off")
            .in(folder)
            .run();

    assertThat(full.status()).isOne();
    assertThat(full.err().lines())
        .satisfiesExactly(
            line ->
                assertThat(line).startsWith("Cannot load iceberg.a.b: a file grew past the size"),
            line -> assertThat(line).isEqualTo("Table iceberg.a.b is unchanged."));
    try (Stream<Path> files = Files.walk(folder.resolve("warehouse"))) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".parquet"));
    }
    assertThat(Processes.docberg(load).in(folder).run().succeeded().out())
        .contains("\"rows_written\":1000,");
  }
}
