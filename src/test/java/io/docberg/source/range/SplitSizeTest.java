package io.docberg.source.range;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.source.Compressed;
import io.docberg.source.Compressed.Gzip;
import io.docberg.source.RandomExport;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import io.docberg.testing.Wrapping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded properties of whole loads: what they leave does not depend on {@code --split-size}. */
class SplitSizeTest {
  private static final long WHOLE = 1L << 30;

  @TempDir Path folder;

  /** All that a user can see of a load. */
  private record Loaded(List<Long> counts, List<List<String>> rows, List<List<String>> rejects) {}

  private Loaded merge(long splitSize) {
    String table = SharedSpark.newTable();
    JsonNode receipt = run(table, splitSize).succeeded().line();
    return new Loaded(
        Stream.of("records_read", "rows_written", "rejected", "superseded")
            .map(count -> receipt.get(count).asLong())
            .toList(),
        SharedSpark.rows("SELECT id, doc FROM " + table),
        SharedSpark.rows(
            """
            SELECT substring_index(source_file, '/', -1), record_number, byte_offset, hex(raw), reason
            FROM %s_rejects"""
                .formatted(table)));
  }

  private Cli run(String table, long splitSize) {
    return Cli.runJson(
        "load",
        folder,
        "--table",
        table,
        "--action=merge",
        "--max-rejects=100%",
        "--split-size=" + splitSize);
  }

  @Test
  void everyKindOfGzipGivesWhatWasWrittenAtAnySplitSize() throws IOException {
    Random random = new Random(1);
    RandomExport export = new RandomExport(random);
    for (Gzip shape : Gzip.values()) {
      String name = "part-" + shape.ordinal() + ".json.gz";
      Files.write(folder.resolve(name), shape.of(export.lines(name, 300_000), random));
    }
    Files.write(
        folder.resolve("part-10.json.gz"),
        Wrapping.GZIP.of(export.lines("part-10.json.gz", 300_000)));
    Files.write(folder.resolve("part-11.json"), export.lines("part-11.json", 100_000));
    Files.write(folder.resolve("part-12.json.gz"), Gzip.BEST.of(export.pretty(300_000), random));
    Files.write(folder.resolve("part-13.json.gz"), Gzip.BEST.of(export.giant(300_000), random));

    for (long splitSize : List.of(WHOLE, 50_000L, 15_000L + random.nextInt(10_000))) {
      Loaded loaded = merge(splitSize);
      assertThat(loaded.counts()).as("at %d", splitSize).isEqualTo(export.counts());
      assertThat(loaded.rows()).hasSameSizeAs(export.rows());
      assertThat(Set.copyOf(loaded.rows())).isEqualTo(export.rows());
      assertThat(loaded.rejects())
          .map(reject -> reject.subList(0, 4))
          .containsExactlyInAnyOrderElementsOf(export.rejects());
    }
    assertThat(Reads.plan(Reads.list(folder).get(0), 25_000).ranges()).hasSizeGreaterThan(2);
  }

  /** Brackets, quotes and line breaks in the wrong places are what could mislead a cut. */
  @Test
  void flippedBytesOfTheTextGiveTheSameRejects() throws IOException {
    Random random = new Random(2);
    RandomExport export = new RandomExport(random);
    byte[] text = Compressed.concat(export.lines("", 200_000), export.pretty(200_000));
    byte[] misleading = "{}[]\"\n\n, \\\0é".getBytes(UTF_8);
    for (int flip = 0; flip < 1500; flip++) {
      text[1 + random.nextInt(text.length - 1)] = misleading[random.nextInt(misleading.length)];
    }
    Files.write(folder.resolve("a.json.gz"), Gzip.FLUSHED.of(text, random));
    Files.write(folder.resolve("b.json"), text);

    Loaded whole = merge(WHOLE);
    Loaded cut = merge(9000 + random.nextInt(5000));
    assertThat(whole.rejects()).hasSizeGreaterThan(500);
    assertThat(cut.counts()).isEqualTo(whole.counts());
    assertThat(Set.copyOf(cut.rows())).isEqualTo(Set.copyOf(whole.rows()));
    assertThat(Set.copyOf(cut.rejects())).isEqualTo(Set.copyOf(whole.rejects()));
  }

  @Test
  void aFlippedByteOfTheStreamCommitsNothing() throws IOException {
    Random random = new Random(3);
    byte[] stored = Gzip.FLUSHED.of(new RandomExport(random).lines("", 300_000), random);
    int crc = stored.length - 8;
    for (int position : List.of(crc, crc + 4, 100 + random.nextInt(crc - 100))) {
      byte[] flipped = stored.clone();
      flipped[position] ^= (byte) (1 << random.nextInt(8));
      Files.write(folder.resolve("a.json.gz"), flipped);
      String table = SharedSpark.newTable();

      assertThat(run(table, 30_000).exited(3).err()).contains("a.json.gz: the gzip stream");
      assertThat(SharedSpark.session().catalog().tableExists(table)).isFalse();
    }
  }
}
