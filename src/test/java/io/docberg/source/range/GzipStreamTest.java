package io.docberg.source.range;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.source.Compressed;
import io.docberg.source.Compressed.Gzip;
import io.docberg.source.codec.GzipStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded properties of inflating in runs of blocks, for which the JDK alone is the measure. */
class GzipStreamTest {
  private static final int IN_RUNS = 128 << 10;
  private static final int BY_THE_JDK = 4 << 10;

  /** Records, with a stretch that shrinks a thousandfold and one that does not shrink at all. */
  private static byte[] text(Random random) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    byte[] noise = new byte[random.nextInt(300_000)];
    random.nextBytes(noise);
    for (byte[] stretch : List.of(new byte[random.nextInt(20_000_000)], noise, new byte[0])) {
      random
          .longs(40_000)
          .forEach(
              id -> text.writeBytes(("{\"id\":" + id + ",\"plan\":\"free\"}\n").getBytes(UTF_8)));
      text.writeBytes(stretch);
    }
    return text.toByteArray();
  }

  @ParameterizedTest
  @EnumSource(names = "FIXED_ONLY", mode = EnumSource.Mode.EXCLUDE)
  void givesTheTextAndStopsWhereTheJdkStops(Gzip shape) throws IOException {
    Random random = new Random(shape.name().hashCode());
    byte[] text = text(random);
    byte[] stored = shape.of(text, random);
    for (long stop : List.of(Long.MAX_VALUE, 1L + random.nextInt(stored.length))) {
      try (GzipStream runs = new GzipStream(new ByteArrayInputStream(stored), IN_RUNS);
          GzipStream jdk = new GzipStream(new ByteArrayInputStream(stored), BY_THE_JDK)) {
        runs.stopAt(stop);
        jdk.stopAt(stop);
        byte[] before = runs.readAllBytes();
        assertThat(before.length).isEqualTo(jdk.transferTo(OutputStream.nullOutputStream()));
        runs.stopAt(Long.MAX_VALUE);
        assertThat(Arrays.mismatch(Compressed.concat(before, runs.readAllBytes()), text))
            .isEqualTo(-1);
      }
    }
  }

  @Test
  void goesOnAfterEachOfManyStops() throws IOException {
    Random random = new Random(3);
    byte[] text = text(random);
    byte[] stored = Gzip.FASTEST.of(text, random);
    ByteArrayOutputStream given = new ByteArrayOutputStream();
    try (GzipStream runs = new GzipStream(new ByteArrayInputStream(stored), IN_RUNS);
        GzipStream jdk = new GzipStream(new ByteArrayInputStream(stored), BY_THE_JDK)) {
      for (long stop = 10; stop < stored.length; stop += random.nextInt(1 << random.nextInt(20))) {
        runs.stopAt(stop);
        jdk.stopAt(stop);
        assertThat(runs.transferTo(given))
            .isEqualTo(jdk.transferTo(OutputStream.nullOutputStream()));
      }
      runs.stopAt(Long.MAX_VALUE);
      runs.transferTo(given);
    }
    assertThat(Arrays.mismatch(given.toByteArray(), text)).isEqualTo(-1);
  }

  @Test
  void aCutOrAFlippedByteIsDamage() {
    Random random = new Random(7);
    byte[] stored = Gzip.FASTEST.of(Arrays.copyOf(text(random), 1_500_000), random);
    for (int round = 0; round < 40; round++) {
      int position = 20 + random.nextInt(stored.length - 20);
      byte[] broken = Arrays.copyOf(stored, round % 2 == 0 ? position : stored.length);
      broken[position - 1] ^= (byte) (round % 2 == 0 ? 0 : 1 + random.nextInt(255));
      assertThatThrownBy(
              () -> {
                try (GzipStream text = new GzipStream(new ByteArrayInputStream(broken), IN_RUNS)) {
                  text.discard();
                }
              })
          .isInstanceOfAny(EOFException.class, ZipException.class);
    }
  }
}
