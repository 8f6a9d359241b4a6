package io.docberg.json.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.json.InvalidRecord;
import io.docberg.json.RandomJson;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Wrappers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.commons.io.input.CircularInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecordsTest {
  private static final String ONE = "{\"id\":1}";
  private static final String TWO = "{\"id\":2}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1}\n{\"id\":2}\n",
        "{\"id\":1}\n{\"id\":2}",
        "\r\n{\"id\":1}\r\n\r\n  \r\n{\"id\":2}\r\n",
        "{\"id\":1}{\"id\":2}",
        "[{\"id\":1},{\"id\":2}]",
        "[\n  {\n    \"id\": 1\n  },\n  {\n    \"id\": 2\n  }\n]\n",
        "{\n  \"id\": 1\n}\n{\n  \"id\": 2\n}\n",
        "\ufeff{\"id\":1}\n\ufeff{\"id\":2}\n",
        "\ufeff[{\"id\":1},{\"id\":2}]"
      })
  void readsEveryFramingAlike(String text) {
    assertThat(read(text).records).containsExactly(ONE, TWO);
  }

  @Test
  void takesArraysOnLinesAsDocuments() {
    assertThat(read("[\"a\",1]\n[\"b\",2]\n").records).containsExactly("[\"a\",1]", "[\"b\",2]");
    assertThat(read("[\"a\",1]\n").records).containsExactly("\"a\"", "1");
    assertThat(read("[\"a\",1]\n", settings(Framing.LINES, null, 100)).records)
        .containsExactly("[\"a\",1]");
  }

  @Test
  void rejectsATornLineAndKeepsItsNeighbours() {
    String torn = "{\"id\":2,\"u\":\"ht{\"id\":3}";
    assertThat(read(ONE + "\n" + torn + "\r\n" + TWO).records)
        .containsExactly(ONE, "9:" + torn, TWO);
    assertThat(read(torn + "\n" + ONE + "\n" + TWO).records).containsExactly("0:" + torn, ONE, TWO);
    assertThat(read("{\"a\":[\n" + ONE + "\n" + TWO).records)
        .containsExactly("0:{\"a\":[", ONE, TWO);
  }

  @Test
  void rejectsALineWithJunkWhole() {
    assertThat(read(ONE + " junk\n" + TWO).records).containsExactly("0:" + ONE + " junk", TWO);
  }

  @Test
  void rejectsABrokenPrettyObjectAsOneRecord() {
    String broken = "{\n  \"a\": oops,\n  \"b\": {\n    \"c\": 1\n  }\n}";
    assertThat(read(broken + "\n{\n  \"id\": 1\n}").records).containsExactly("0:" + broken, ONE);
  }

  @Test
  void rejectsABadElementButFailsOnABrokenArray() {
    assertThat(read("[" + ONE + ",{\"a\":01}," + TWO + "]").records)
        .containsExactly(ONE, "10:{\"a\":01}", TWO);
    for (String broken :
        List.of(
            "[" + ONE + "," + TWO, "[" + ONE + TWO + "]", "[" + ONE + ",{\"a", "[" + ONE + "] x")) {
      assertThatThrownBy(() -> read(broken)).hasMessageContaining("the array of records is broken");
    }
  }

  @Test
  void rejectsDeepNestingByName() {
    Collected deep =
        read(ONE + "\n" + "{\"a\":".repeat(100_000) + "1" + "}".repeat(100_000) + "\n" + TWO);
    assertThat(deep.records).hasSize(3).startsWith(ONE).endsWith(TWO);
    assertThat(deep.messages).singleElement().asString().contains("1,000");
  }

  @Test
  void cutsARejectOnlyAtTheSizeLimit() {
    String large = "{\"a\":\"" + "x".repeat(200) + "\"}";
    Collected read = read(large + "\n" + ONE, settings(Framing.AUTO, null, 100));
    assertThat(read.records).containsExactly("0:" + large.substring(0, 100), ONE);
    assertThat(read.messages).singleElement().asString().contains("docberg split", "--records-at");
  }

  @Test
  void givesUpOnAnEndlessDocument() {
    InputStream endless =
        new SequenceInputStream(
            new ByteArrayInputStream("{\"rates\":[".getBytes(UTF_8)),
            new CircularInputStream("1,".getBytes(UTF_8), -1));
    assertThatThrownBy(() -> read(endless, settings(Framing.AUTO, null, 1 << 20)))
        .hasMessageContainingAll("docberg split", "--records-at");
  }

  @Test
  void readsTheArrayAtAPointerInAWrapperOfAnySize() {
    String wrapper =
        "{\"pad\":\"%s\",\"a/b\":{\"items\":[%s, %s]},\"after\":1}"
            .formatted("x".repeat(500), ONE, TWO);
    Collected read = read(wrapper, settings(Framing.AUTO, "/a~1b/items", 100));
    assertThat(read.records).containsExactly(ONE, TWO);
    assertThat(read.messages).singleElement().asString().contains("pad, after", "docberg split");
    assertThatThrownBy(() -> read(wrapper, settings(Framing.AUTO, "/items", 100)))
        .hasMessageContaining("matches nothing");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "data.items",
        "$.data.items[*]",
        "data/items",
        "pages[*].items",
        "entry[*].resource",
        "pages[0].all",
        "/pages/0/all",
        "odata.value"
      })
  void readsTheRecordsAtAPath(String path) {
    String wrapper =
        """
        {"data":{"items":[%1$s,%2$s]},"odata.value":[%1$s,%2$s],
         "pages":[{"items":[%1$s],"all":[%1$s,%2$s]},{"items":null},{"items":[%2$s],"all":[3]}],
         "entry":[{"resource":%1$s},{},{"resource":%2$s}]}"""
            .formatted(ONE, TWO);
    assertThat(read(wrapper, settings(Framing.AUTO, path, 100)).records).containsExactly(ONE, TWO);
  }

  @Test
  void refusesADottedPathThatIsAlsoAKey() {
    String wrapper = "{\"a\":{\"b\":[" + ONE + "]},\"a.b\":[" + TWO + "]}";
    assertThatThrownBy(() -> read(wrapper, settings(Framing.AUTO, "a.b", 100)))
        .hasMessageContainingAll("/a/b", "/a.b");
    assertThat(read(wrapper, settings(Framing.AUTO, "/a/b", 100)).records).containsExactly(ONE);
  }

  @Test
  void refusesToTakeAnArrayBelowABannerForOneRecord() {
    String file = "// exported\n[" + ONE + "," + TWO + "]\n";
    assertThatThrownBy(() -> read(file)).hasMessageContaining("text comes before its one array");
    assertThat(read(file, settings(Framing.LINES, null, 100)).records).hasSize(2);
    assertThat(read("# rows\n[1]\n[2]\n").records).containsExactly("0:# rows", "[1]", "[2]");
  }

  @Test
  void readsTheSameWhereverTheStreamPauses() {
    Random random = new Random(11);
    RandomJson json = new RandomJson(random);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes((ONE + "\n").getBytes(UTF_8));
    for (int record = 0; record < 20_000; record++) {
      file.writeBytes(record % 20 == 0 ? json.damaged(json.document()) : json.document());
      file.write('\n');
    }
    InputStream halting =
        new FilterInputStream(new ByteArrayInputStream(file.toByteArray())) {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            return super.read(buffer, offset, Math.min(length, 1 + random.nextInt(300)));
          }
        };
    List<String> whole =
        read(new ByteArrayInputStream(file.toByteArray()), ReadSettings.DEFAULTS).records;
    assertThat(whole)
        .hasSizeGreaterThan(19_000)
        .isEqualTo(read(halting, ReadSettings.DEFAULTS).records);
  }

  private static ReadSettings settings(Framing framing, String pointer, int limit) {
    return new ReadSettings(
        framing, Optional.ofNullable(pointer), Optional.empty(), Wrappers.MONGO, limit);
  }

  private static Collected read(String text) {
    return read(text, ReadSettings.DEFAULTS);
  }

  private static Collected read(String text, ReadSettings settings) {
    return read(new ByteArrayInputStream(text.getBytes(UTF_8)), settings);
  }

  private static Collected read(InputStream bytes, ReadSettings settings) {
    Collected collected = new Collected();
    try (RecordCursor<Document> cursor =
        new JsonRecords(settings, Optional.empty())
            .open(bytes, "a.json", warning -> collected.messages.add(warning.toString()))) {
      while (cursor.next()) {
        collected.add(cursor);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return collected;
  }

  /** Keeps a document as its text, and a reject as its offset, a colon and its bytes. */
  private static final class Collected {
    final List<String> records = new ArrayList<>();
    final List<String> messages = new ArrayList<>();

    void add(RecordCursor<Document> cursor) throws IOException {
      try {
        records.add(cursor.record().toString());
      } catch (InvalidRecord invalid) {
        records.add(cursor.offset() + ":" + new String(cursor.raw(), UTF_8));
        messages.add(invalid.reason().toString());
      }
    }
  }
}
