package io.docberg.layout.chunk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.json.chunk.Chunk;
import io.docberg.json.chunk.ChunkLines;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChunkFilesTest {
  @TempDir Path folder;

  @Test
  void keepsJustTheEndedRecordsAcrossFiles() throws Exception {
    FileSystem local = FileSystem.getLocal(new Configuration(false)).getRaw();
    Random random = new Random(1);
    List<String> expected = new ArrayList<>();
    List<String> found = new ArrayList<>();
    try (ChunkFiles files =
        new ChunkFiles(local, new org.apache.hadoop.fs.Path(folder.toUri()), 50_000)) {
      for (int record = 0; record < 30; record++) {
        List<String> written = new ArrayList<>();
        for (int index = random.nextInt(8); index > 0; index--) {
          byte[] noise = new byte[20_000];
          random.nextBytes(noise);
          byte[] doc = ('"' + HexFormat.of().formatHex(noise) + '"').getBytes(UTF_8);
          written.add(record + "/" + index);
          files.write(new Chunk(record + "/" + index, 0, true, "", false, "file", doc));
        }
        if (record % 3 == 0) {
          files.withdraw();
        } else {
          expected.addAll(written);
        }
        files.endRecord();
      }
      assertThat(files.finish()).hasSizeGreaterThan(3);
      for (org.apache.hadoop.fs.Path file : files.finish()) {
        try (InputStream text = new GZIPInputStream(local.open(file))) {
          for (String line : new String(text.readAllBytes(), UTF_8).lines().toList()) {
            found.add(ChunkLines.parse(line.getBytes(UTF_8)).parentId());
          }
        }
      }
    }
    assertThat(found).isEqualTo(expected);
  }
}
