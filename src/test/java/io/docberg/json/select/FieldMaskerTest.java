package io.docberg.json.select;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.docberg.json.InvalidRecord;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.PathLists;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldMaskerTest {
  private static final byte[] KEY = "a key".getBytes(UTF_8);
  private static final List<String> KEYS =
      List.of(
          "a", "A", "b", "a.b", "A.B.a", "id", "_id", "ss", "ß", "", "q\\\"", "Q\\\"", "é", "É");

  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          c[*].n       |             | {'c':[{'n':1,'k':2},{'N':3}]}            | {'c':[{'k':2},{}]}
          c.*, d.*     |             | {'c':[1,2],'d':{'x':1,'y':2}}            | {'c':[],'d':{}}
          $..ssn       |             | {'ssn':1,'a':[{'Ssn':{'ssn':2},'k':3}]}  | {'a':[{'k':3}]}
          ssn          |             | {'SSN':1,'ssn':2,'ssn2':3,'sSn':4}       | {'ssn2':3}
          straße, isim |             | {'STRASSE':1,'İSİM':2,'k':3}             | {'k':3}
          a.b.c        |             | {'a.b':{'c':1},'A':[[{'b.C':2}]]}        | {'a.b':{},'A':[[{}]]}
          v[0,-1,2:4]  |             | {'v':[0,1,2,3,4,5]}                      | {'v':[1,4]}
          t.k          | t[?@.K==1].v | {'t':[{'k':1,'v':'x'},{'k':2,'v':'y'}]} | {'t':[{'v':<x>},{'v':'y'}]}
          t[?@.k==1]   |             | {'t':[{'k':2,'K':1},{'k':2}]}            | {'t':[{'k':2}]}
          a, v[1]      | a, v        | {'a':1,'v':[1,2,[null,3]]}               | {'v':[<1>,[null,<3>]]}
                       | a, A, $..a  | {'a':{'a':1}}                            | {'a':<{'a':1}>}
          """)
  void masksWhatAnyPathSelects(String drop, String hash, String before, String after)
      throws InvalidRecord {
    String expected =
        Pattern.compile("<(.*?)>")
            .matcher(after.replace('\'', '"'))
            .replaceAll(
                value ->
                    '"'
                        + new HmacUtils(HmacAlgorithms.HMAC_SHA_256, KEY).hmacHex(value.group(1))
                        + '"');
    assertThat(FieldMasker.of(paths(drop), paths(hash), hmac()).mask(read(before)))
        .hasToString(expected);
  }

  @Test
  void notesWhichMasksHaveMatched() throws InvalidRecord {
    FieldMasker masker = FieldMasker.of(paths("a, a.b, x"), paths("n, e, a.v[0], a.y"), hmac());
    masker.mask(read("{'a':{'b':1,'v':[1]},'n':null}"));
    masker.mask(read("{'e':[]}"));
    assertThat(masker.matched().stream()).containsExactly(0, 1, 3, 4, 5);
  }

  @Test
  void refusesTheWholeDocument() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FieldMasker.of(paths("$"), List.of(), null));
  }

  @Test
  void theFastWayGivesWhatTheEvaluatorDoes() throws InvalidRecord {
    int changed = 0;
    for (int round = 0; round < 1000; round++) {
      List<JsonPath> drop = Stream.generate(this::mask).limit(random.nextInt(3)).toList();
      List<JsonPath> hash = Stream.generate(this::mask).limit(random.nextInt(3)).toList();
      FieldMasker fast = FieldMasker.of(drop, hash, hmac());
      FieldMasker plain = new FieldMasker(drop, hash, hmac(), mask -> false);
      for (int record = 0; record < 5; record++) {
        Document document = read(value(4));
        Document masked = fast.mask(document);
        String about = drop + " " + hash + " " + document;
        assertThat(masked).as(about).hasToString(plain.mask(document).toString());
        assertThat(fast.matched()).as(about).isEqualTo(plain.matched());
        Document again = read(masked.toString());
        assertThat(again).hasToString(masked.toString());
        if (masked.isOrdinary()) {
          assertThat(notes(masked)).as(about).isEqualTo(notes(again));
          changed += masked.toString().equals(document.toString()) ? 0 : 1;
        }
      }
    }
    assertThat(changed).isGreaterThan(300);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          after.ssn   | {'name':'x','ssn':1}                            | ssn
          snn         | {'k':{'ssn':1},'ssn':1}                         | ssn
          emial       | {'email':1}                                     | email
          ssn         | {'data':[{'ssn':1}]}                            | data[*].ssn
          card.number | {'number':1,'cards':[{'number':2}]}             | cards[*].number
          ssn         | {'by':{'ann@example.org':{'ssn':1}}}            | by[*].ssn
          ssn         | {'by':{'ann':{'ssn':1},'bob':{'ssn':1,'k':2}}}  | by[*].ssn
          ssn         | {'by':{'ann':{'ssn':1},'bob':{'k':2},'cy':{'k':3}}} | by[*].ssn
          ssn         | {'name':'ssn','ssn 078-05-1120':1}              |
          """)
  void findsTheNearestPath(String mask, String document, String expected) throws InvalidRecord {
    NearestPath nearest = new NearestPath(JsonPath.parse(mask));
    nearest.add(read(document));
    assertThat(nearest.best().map(NearestPath.Candidate::path))
        .isEqualTo(Optional.ofNullable(expected));
  }

  private static List<Object> notes(Document document) {
    return List.of(
        document.idStart(),
        document.underscoreIdStart(),
        IntStream.range(0, document.knownKeys()).map(document::keyStart).boxed().toList());
  }

  private JsonPath mask() {
    StringBuilder path = new StringBuilder("$");
    for (int steps = 1 + random.nextInt(3); steps > 0; steps--) {
      path.append(steps == 1 && random.nextInt(4) == 0 ? "..[" : "[")
          .append(random.nextInt(4) == 0 ? "*" : key())
          .append(']');
    }
    return JsonPath.parse(path.toString());
  }

  private String value(int depth) {
    int size = random.nextInt(5);
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 0 -> List.of("1", "null", "\"a\"", "\"],\\\":\"", "true").get(size);
      case 1 ->
          Stream.generate(() -> value(depth - 1))
              .limit(size)
              .collect(Collectors.joining(",", "[", "]"));
      default ->
          Stream.generate(() -> key() + ":" + value(depth - 1))
              .limit(size)
              .collect(Collectors.joining(",", "{", "}"));
    };
  }

  private String key() {
    return '"' + KEYS.get(random.nextInt(random.nextBoolean() ? 4 : KEYS.size())) + '"';
  }

  private static List<JsonPath> paths(String list) {
    return list == null ? List.of() : PathLists.split(list).stream().map(JsonPath::parse).toList();
  }

  private static Document read(String json) throws InvalidRecord {
    return new Normalizer(Wrappers.NONE).read(json.replace('\'', '"').getBytes(UTF_8));
  }

  private static Mac hmac() {
    return HmacUtils.getInitializedMac(HmacAlgorithms.HMAC_SHA_256, KEY);
  }
}
