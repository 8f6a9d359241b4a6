package io.docberg.source.range;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.error.DocbergException.Fault;
import io.docberg.source.Compressed;
import io.docberg.source.Compressed.Gzip;
import io.docberg.source.SourceFile;
import io.docberg.source.codec.BlockFinder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded properties of reading one gzip file in ranges, at the level of bytes. */
class GzipRangesTest {
  @TempDir Path folder;

  /**
   * Lines that repeat much of each other, so that the window matters; a few are longer than a
   * range.
   */
  private static byte[] lines(Random random, int size) {
    StringBuilder text = new StringBuilder();
    while (text.length() < size) {
      text.append("{\"_id\":{\"$oid\":\"")
          .append(Long.toHexString(random.nextLong()))
          .append("\"},\"città\":[");
      random
          .ints(random.nextInt(1500) == 0 ? 20_000 : random.nextInt(12), 0, 5000)
          .forEach(number -> text.append(number).append(','));
      text.append("0]}").append(random.nextInt(20) == 0 ? " \r\n\n" : "\n");
    }
    return text.toString().getBytes(UTF_8);
  }

  private SourceFile write(byte[] stored) throws IOException {
    return Reads.write(folder.resolve("a.json.gz"), stored);
  }

  private static ReadPlan discarding(SourceFile file, int count) {
    return Reads.planOf(
        file, new GzipRanges(Reads.spark(), Reads.STORAGE, file).discarding(count), false);
  }

  private static long assertWholeRecordsOf(byte[] text, ReadPlan plan) throws IOException {
    List<byte[]> parts = Reads.parts(plan);
    assertThat(Arrays.mismatch(Reads.joined(parts), text)).isEqualTo(-1);
    assertThat(parts)
        .allMatch(part -> part.length == 0 || (part[0] == '{' && part[part.length - 1] == '\n'));
    return parts.stream().filter(part -> part.length > 0).count();
  }

  @ParameterizedTest
  @EnumSource(Gzip.class)
  void rangesAddUpToTheText(Gzip shape) throws IOException {
    Random random = new Random(shape.name().hashCode());
    byte[] text = lines(random, 1_000_000);
    SourceFile file = write(shape.of(text, random));
    boolean hasDynamicBlocks = shape != Gzip.STORED_ONLY && shape != Gzip.FIXED_ONLY;

    for (long splitSize : List.of(3000L + random.nextInt(9000), file.size() / 4)) {
      long filled = assertWholeRecordsOf(text, Reads.plan(file, splitSize));
      assertThat(filled > 2).as("read in %d ranges", filled).isEqualTo(hasDynamicBlocks);
    }
    assertThat(assertWholeRecordsOf(text, discarding(file, 3 + random.nextInt(3))))
        .isGreaterThan(2);
  }

  /** Only in such ranges are the two made-up windows carried through runs of blocks. */
  @ParameterizedTest
  @EnumSource(names = {"FASTEST", "FLUSHED", "CONCATENATED"})
  void longRangesAddUpToTheText(Gzip shape) throws IOException {
    Random random = new Random(shape.name().hashCode());
    byte[] lines = lines(random, 4_000_000);
    // No copy reaches across this record, so the windows agree after it.
    String digits =
        random.longs(20_000, 0, 1L << 62).mapToObj(Long::toOctalString).collect(joining());
    byte[] gap = ("{\"a\":\"" + digits + "\"}\n").getBytes(UTF_8);
    byte[] text = Compressed.concat(Compressed.concat(lines, gap), lines);
    SourceFile file = write(shape.of(text, random));

    assertThat(assertWholeRecordsOf(text, Reads.plan(file, file.size() / 5 + 1))).isEqualTo(5);
  }

  @Test
  void startsAtEveryBitOfAByte() throws IOException {
    Random random = new Random(2);
    byte[] text = lines(random, 4_000_000);
    ReadPlan plan = Reads.plan(write(Gzip.FASTEST.of(text, random)), 20_000);

    assertThat(
            plan.ranges().stream()
                .skip(1)
                .map(split -> split.extent().inflateFrom().bit() % 8)
                .distinct())
        .hasSize(8);
    assertWholeRecordsOf(text, plan);
  }

  @ParameterizedTest
  @EnumSource(names = {"BEST", "BLOCKED", "CONCATENATED"})
  void damageFailsInAnyRanges(Gzip shape) throws IOException {
    Random random = new Random(shape.name().hashCode());
    byte[] text = lines(random, 500_000);
    byte[] stored = shape.of(text, random);
    for (int round = 0; round < 8; round++) {
      int position =
          round < 3 ? stored.length - 1 - 3 * round : 100 + random.nextInt(stored.length - 100);
      byte[] flipped = stored.clone();
      flipped[position] ^= (byte) (1 + random.nextInt(255));
      SourceFile file = write(round % 4 == 2 ? Arrays.copyOf(stored, position) : flipped);

      Reads.assertFails(Fault.DATA, () -> Reads.parts(Reads.plan(file, 15_000)))
          .hasMessageContaining("a.json.gz");
      Reads.assertFails(Fault.DATA, () -> Reads.parts(discarding(file, 3)));
    }
  }

  /** The decoy is a dynamic block inside a stored one; both end together, so it inflates well. */
  @Test
  void seesThroughAFalseBlockStart() throws IOException {
    Random random = new Random(3);
    Deflater deflater = new Deflater(9, true);
    deflater.setInput(Arrays.copyOf(lines(random, 5000), 5000));
    byte[] decoy = new byte[5000];
    decoy = Arrays.copyOf(decoy, deflater.deflate(decoy, 0, decoy.length, Deflater.SYNC_FLUSH));
    deflater.end();
    byte[] head = Compressed.concat(Arrays.copyOf(lines(random, 25_000), 25_000), decoy);
    byte[] rest = lines(random, 500_000);
    byte[] first =
        Compressed.member(
            Compressed.concat(head, new byte[1]), 0, head.length, "1f8b0800000000000003");
    byte[] stored = Compressed.concat(first, Gzip.FLUSHED.of(rest, random));

    ReadPlan plan = Reads.plan(write(stored), 20_000);

    assertThat(BlockFinder.find(new ByteArrayInputStream(stored, 20_000, stored.length), 20_000))
        .hasValueSatisfying(bit -> assertThat(20_000 + bit / 8).isLessThan(first.length));
    assertThat(plan.ranges()).hasSizeGreaterThan(2);
    assertThat(plan.ranges().get(1).start()).isGreaterThanOrEqualTo(40_000);
    assertThat(Reads.joined(Reads.parts(plan)))
        .isEqualTo(Compressed.concat(Compressed.concat(head, new byte[1]), rest));
  }

  @Test
  void givesOneGiantRecordToTheFirstRange() throws IOException {
    Random random = new Random(4);
    String elements = new String(lines(random, 500_000), UTF_8).replace("]}", "]},");
    byte[] text = ("{\"all\":[\n" + elements + "{}]}\n").getBytes(UTF_8);
    ReadPlan plan = Reads.plan(write(Gzip.BEST.of(text, random)), 30_000);

    assertThat(plan.ranges()).hasSizeGreaterThan(2);
    assertThat(assertWholeRecordsOf(text, plan)).isEqualTo(1);
  }
}
