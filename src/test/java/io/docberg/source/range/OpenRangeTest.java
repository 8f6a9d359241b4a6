package io.docberg.source.range;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.error.DocbergException;
import io.docberg.error.DocbergException.Fault;
import io.docberg.source.Compressed;
import io.docberg.source.SourceFile;
import io.docberg.source.codec.Codec;
import io.docberg.testing.Wrapping;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OpenRangeTest {
  private static final byte[] TEXT =
      IntStream.range(0, 40)
          .mapToObj(id -> "{\"id\":" + id * 7919 + "}\n")
          .collect(Collectors.joining())
          .getBytes(UTF_8);

  @TempDir Path folder;

  private SourceFile write(byte[] content) throws IOException {
    return Reads.write(folder.resolve("data.json"), content);
  }

  private static OpenRange openFirst(ReadPlan plan) {
    return new OpenRange(plan.ranges().get(0), Reads.STORAGE, bytes -> {});
  }

  private static InputStream nextContent(OpenRange input) throws IOException {
    assertThat(input.nextMember()).isTrue();
    return input.content();
  }

  @ParameterizedTest
  @EnumSource(names = "HADOOP.*", mode = EnumSource.Mode.MATCH_NONE)
  void tellsTheCodecByContent(Wrapping codec) throws IOException {
    for (String name : List.of("a.GZ", "a.json", "a", "a.bson")) {
      assertThat(Reads.whole(Reads.write(folder.resolve(name), codec.of(TEXT))))
          .containsExactly(TEXT);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "ZSTD", "BZIP2", "XZ", "LZ4", "SNAPPY", "JAVA_SNAPPY", "DEFLATE"})
  void readsEveryMemberOfAStreamThatNeverHasBytesAvailable(Wrapping codec) throws IOException {
    byte[] member = codec.of(TEXT);
    InputStream trickle =
        new ByteArrayInputStream(Compressed.concat(member, member)) {
          @Override
          public synchronized int read(byte[] target, int offset, int length) {
            return super.read(target, offset, Math.min(length, 1));
          }

          @Override
          public synchronized int available() {
            return 0;
          }
        };

    assertThat(Codec.valueOf(codec.name()).decode(trickle, 512).readAllBytes())
        .isEqualTo(Compressed.concat(TEXT, TEXT));
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "ZSTD", "BZIP2", "XZ", "LZ4", "DEFLATE", "ZIP"})
  void failsOnAStreamCutAnywhere(Wrapping codec) throws IOException {
    byte[] stored = codec.of(TEXT);
    for (int length = codec == Wrapping.GZIP ? 2 : 10; length < stored.length; length++) {
      SourceFile file = write(Arrays.copyOf(stored, length));
      Reads.assertFails(Fault.DATA, () -> Reads.whole(file))
          .hasMessageMatching("(?i).*data.json.*" + codec + ".*");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "ZSTD", "BZIP2", "XZ", "LZ4", "DEFLATE", "ZIP"})
  void neverGivesOtherTextForAFlippedByte(Wrapping codec) throws IOException {
    byte[] stored = codec.of(TEXT);
    for (int position = 10; position < stored.length; position++) {
      byte[] flipped = stored.clone();
      flipped[position] ^= 0x24;
      try {
        assertThat(Reads.joined(Reads.whole(write(flipped))))
            .as("byte %d", position)
            .isEqualTo(TEXT);
      } catch (DocbergException failure) {
        assertThat(failure.fault()).isEqualTo(Fault.DATA);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "ZSTD", "BZIP2", "XZ", "LZ4", "SNAPPY", "JAVA_SNAPPY", "DEFLATE"})
  void failsOnTrailingBytes(Wrapping codec) throws IOException {
    for (String trailing : List.of("x", "{\"id\":\"appended later\"}\n")) {
      SourceFile file = write(Compressed.concat(codec.of(TEXT), trailing.getBytes(UTF_8)));
      Reads.assertFails(Fault.DATA, () -> Reads.whole(file));
    }
  }

  @Test
  void checksTheTrailerOfAPartThatWasNotReadToItsEnd() throws IOException {
    byte[] stored = Wrapping.GZIP.of(TEXT);
    stored[stored.length - 6]++;
    try (OpenRange input = openFirst(Reads.plan(write(stored), 1 << 20))) {
      assertThat(nextContent(input).read()).isEqualTo('{');
      Reads.assertFails(Fault.DATA, input::finish).hasMessageContaining("checksum");
    }
  }

  @Test
  void givesEachDataEntryOfAZipAsAPart() throws IOException {
    byte[] other = "[1]".getBytes(UTF_8);
    byte[] zip =
        Wrapping.ZIP.of(
            List.of(
                Map.entry("d/", new byte[0]),
                Map.entry("d/a.json", TEXT),
                Map.entry("__MACOSX/d/._a.json", TEXT),
                Map.entry("d/.DS_Store", TEXT),
                Map.entry("b.json.gz", Wrapping.GZIP.of(other))));

    assertThat(Reads.whole(write(zip))).containsExactly(TEXT, other);
  }

  @Test
  void doesNotMistakeDataForAMagicNumber() throws IOException {
    byte[] csv = "BZh9,PK\n1,2\n".getBytes(UTF_8);
    byte[] bson = new byte[0x088B1F];
    new Random(1).nextBytes(bson);
    ByteBuffer.wrap(bson)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(bson.length)
        .put("\7_id\0".getBytes(UTF_8));

    assertThat(Reads.whole(Reads.write(folder.resolve("a.csv"), csv))).containsExactly(csv);
    assertThat(Reads.whole(Reads.write(folder.resolve("a.bson"), bson))).containsExactly(bson);
    byte[] gzip = Compressed.member(bson, 6, bson.length, "1f8b0800075f69640003");
    assertThat(Reads.whole(Reads.write(folder.resolve("a.bson.gz"), gzip))).containsExactly(bson);
  }

  @Test
  void failsOnAFileThatChangedOrVanished() throws IOException {
    SourceFile file = write(TEXT);
    try (OpenRange input = openFirst(Reads.plan(file, 1 << 20))) {
      assertThat(input.nextMember()).isTrue();
      Files.write(folder.resolve("data.json"), TEXT, StandardOpenOption.APPEND);
      Reads.assertFails(Fault.OTHER, input::finish).hasMessageContainingAll("data.json", "changed");
    }
    Reads.assertFails(Fault.OTHER, () -> Reads.whole(file)).hasMessageContaining("changed");
    Files.delete(folder.resolve("data.json"));
    Reads.assertFails(Fault.OTHER, () -> Reads.whole(file)).hasMessageContaining("vanished");
  }

  @Test
  void streamsStandardInputAndKeepsItsFailureApartFromDamage() throws IOException {
    byte[] noise = new byte[1_000_000];
    new Random(1).nextBytes(noise);
    IOException reset = new IOException("connection reset");
    InputStream original = System.in;
    System.setIn(
        new SequenceInputStream(
            new ByteArrayInputStream(Wrapping.GZIP.of(noise), 0, 900_000),
            new BrokenInputStream(reset) {
              @Override
              public void close() {}
            }));
    try (OpenRange input = openFirst(Reads.plan(Reads.list("-").get(0), 1))) {
      InputStream part = nextContent(input);
      assertThat(part.readNBytes(100)).isEqualTo(Arrays.copyOf(noise, 100));
      assertThatThrownBy(part::readAllBytes).isSameAs(reset);
    } finally {
      System.setIn(original);
    }
  }

  @Test
  void readsAheadToTheSameBytesAndFailuresAndCanBeLeftEarly() throws IOException {
    byte[] text = new String(TEXT, UTF_8).repeat(50_000).getBytes(UTF_8);
    byte[] stored = Wrapping.GZIP.of(text);
    SourceFile file = write(stored);
    ReadPlan plan = Reads.planOf(file, List.of(Extent.whole(file)), true);

    assertThat(Arrays.equals(Reads.parts(plan).get(0), text)).isTrue();
    try (OpenRange input = openFirst(plan)) {
      assertThat(nextContent(input).read()).isEqualTo('{');
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("docberg-read-ahead"));
    SourceFile cut = write(Arrays.copyOf(stored, stored.length - 1));
    Reads.assertFails(
            Fault.DATA, () -> Reads.parts(Reads.planOf(cut, List.of(Extent.whole(cut)), true)))
        .hasMessageContaining("ends early");
  }
}
