package io.docberg.json.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.json.RandomJson;
import io.docberg.json.Window;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Wrappers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

/** Holds the count that skips lines to the read that parses them. */
class RecordLinesTest {
  private static final List<String> GAPS =
      List.of(
          "\r\n", "", " ", ",", "\n\n", "\n  ", " \n", "\n,", " 7 ", "\u001e", "\r", "}\n", "]\n");

  private static byte[] text(Random random) {
    RandomJson json = new RandomJson(random);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (int records = random.nextInt(200); records > 0; records--) {
      byte[] record = json.document();
      if (random.nextInt(4) > 0) {
        record = new String(record, UTF_8).replaceAll("\\s", "").getBytes(UTF_8);
      }
      text.writeBytes(random.nextInt(4) == 0 ? json.damaged(record) : record);
      text.writeBytes(
          (random.nextInt(3) == 0 ? GAPS.get(random.nextInt(GAPS.size())) : "\n").getBytes(UTF_8));
    }
    return text.toByteArray();
  }

  @Test
  void countsTheRecordsThatAReadGives() throws IOException {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      byte[] text = text(random);
      ReadSettings settings =
          new ReadSettings(
              random.nextBoolean() ? Framing.AUTO : Framing.LINES,
              Optional.empty(),
              Optional.empty(),
              Wrappers.values()[seed % Wrappers.values().length],
              random.nextBoolean() ? 1 << 20 : 10 + random.nextInt(100));
      JsonRecords reader = new JsonRecords(settings, Optional.empty());
      RecordCursor<Document> read = reader.openRange(new ByteArrayInputStream(text), "a.json");
      long records = 0;
      while (read.next()) {
        records++;
      }

      assertThat(reader.openRange(new ByteArrayInputStream(text), "a.json").count())
          .as("seed %d", seed)
          .isEqualTo(records);
    }
  }

  @Test
  void isCertainOfOrdinaryLinesOnly() {
    assertThat(
            Stream.of(
                    "{\"a\":[{}],\"b\":{}}\n{}",
                    "[[1],2]\r\n[3]",
                    "{}{}\n{}",
                    "{\"a\":{}\n,\"b\":1}",
                    "{\n}\n{}")
                .map(
                    text ->
                        Uncheck.get(
                            () ->
                                RecordLines.certainLength(new Window(text.getBytes(UTF_8)), 100))))
        .containsExactly(17, 7, 0, 0, 0);
  }
}
