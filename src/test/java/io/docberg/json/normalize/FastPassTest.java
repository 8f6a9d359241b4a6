package io.docberg.json.normalize;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.json.InvalidRecord;
import io.docberg.json.RandomJson;
import io.docberg.json.TokenScan;
import io.docberg.json.select.IdReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the fast pass to the reference's answer. */
class FastPassTest {
  private static final int CASES = 30_000;

  @ParameterizedTest
  @EnumSource(names = {"MONGO", "NONE"})
  void agreesWithTheReferenceOnValidAndBrokenInput(Wrappers wrappers) throws InvalidRecord {
    RandomJson random = new RandomJson(new Random(Long.getLong("seed", 20260228)));
    Normalizer normalizer = new Normalizer(wrappers);
    IdReader ids = new IdReader(List.of(), false);
    int fast = 0;
    int invalid = 0;
    for (int index = 0; index < CASES; index++) {
      byte[] json = index % 2 == 0 ? random.document() : random.damaged(random.document());
      String source = new String(json, UTF_8);
      Document expected = new Document();
      expected.idAt = Document.UNKNOWN;
      try {
        ReferenceNormalizer.normalize(json, 0, json.length, 0, wrappers, expected.text);
      } catch (InvalidRecord broken) {
        invalid++;
        assertThatThrownBy(() -> normalizer.read(json), "%s", source)
            .hasMessage(broken.getMessage());
        continue;
      }
      String expectedId = ids.read(expected).toString();
      Document actual = normalizer.read(json);
      assertThat(actual.text.toArray())
          .as("%s gave %s", source, actual)
          .isEqualTo(expected.text.toArray());
      assertThat(ids.read(actual)).as(source).hasToString(expectedId);
      fast += actual.isOrdinary() ? 1 : 0;
    }
    assertThat(fast).as("documents that the fast pass took").isGreaterThan(CASES / 5);
    assertThat(invalid).as("broken documents").isGreaterThan(CASES / 5);
  }

  @Test
  void noticesARepeatedKeyAmongAnyNumberOfKeys() throws InvalidRecord {
    Random random = new Random(8);
    Normalizer normalizer = new Normalizer(Wrappers.NONE);
    for (int round = 0; round < 600; round++) {
      List<String> members = new ArrayList<>();
      for (int key = random.nextInt(2 << random.nextInt(12)); key >= 0; key--) {
        members.add("\"k" + key + "\":1");
      }
      Collections.shuffle(members, random);
      String distinct = "{" + String.join(",", members) + "}";
      assertThat(normalizer.read(distinct.getBytes(UTF_8)).isOrdinary()).isTrue();

      int first = random.nextInt(members.size());
      members.add(random.nextInt(first, members.size()) + 1, members.get(first));
      String repeating = "{" + String.join(",", members) + "}";
      assertThat(normalizer.read(repeating.getBytes(UTF_8))).hasToString(distinct);
    }
  }

  @Test
  void digitsEndAtEveryOtherByteInEveryPlaceOfAWord() {
    for (int digits = 0; digits < 20; digits++) {
      for (int next = 0; next < 256; next++) {
        byte[] text = "90".repeat(20).getBytes(UTF_8);
        text[digits] = (byte) next;
        text[30] = 0;
        int end = next >= '0' && next <= '9' ? 30 : digits;
        assertThat(TokenScan.digitsEnd(text, 0)).isEqualTo(end == 0 ? TokenScan.NO : end);
      }
    }
  }
}
