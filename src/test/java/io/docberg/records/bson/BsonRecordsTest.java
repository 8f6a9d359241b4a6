package io.docberg.records.bson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.error.DocbergException;
import io.docberg.json.InvalidRecord;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BsonRecordsTest {
  private static byte[] bson(String json) {
    ByteBuffer encoded = RawBsonDocument.parse(json).getByteBuffer().asNIO();
    byte[] bytes = new byte[encoded.remaining()];
    encoded.get(bytes);
    return bytes;
  }

  private static List<String> read(int limit, byte[]... documents) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Arrays.stream(documents).forEach(file::writeBytes);
    List<String> seen = new ArrayList<>();
    BsonRecords cursor =
        new BsonRecords(
            new ByteArrayInputStream(file.toByteArray()),
            "users.bson",
            limit,
            new Normalizer(Wrappers.NONE));
    while (cursor.next()) {
      try {
        seen.add(cursor.offset() + ":" + cursor.record().toString().replace(" ", ""));
      } catch (InvalidRecord invalid) {
        seen.add(cursor.offset() + ":" + cursor.raw().length + " bytes, " + invalid.reason());
      }
    }
    assertThat(cursor.offset()).isEqualTo(file.size());
    return seen;
  }

  @Test
  void givesCanonicalExtendedJsonWithOffsets() throws IOException {
    String types =
        "{'_id':{'$oid':'5ca4bbc7a2dd94ee5816238c'},'n':{'$numberLong':'9007199254740993'},'d':{'$date':{'$numberLong':'-1'}},'f':{'$numberDouble':'1.5E+06'},'m':{'$numberDecimal':'7.10'},'b':{'$binary':{'base64':'AQ==','subType':'8a'}},'s':['é',null]}"
            .replace('\'', '"');

    assertThat(read(1000, bson("{}"), bson(types))).containsExactly("0:{}", "5:" + types);
  }

  @ParameterizedTest
  @CsvSource({
    "1,1.0",
    "-0.0,-0.0",
    "100000,100000.0",
    "1e6,1E+06",
    "-1234567.5,-1.2345675E+06",
    "0.0001,0.0001",
    "0.00001,1E-05",
    "2e23,2E+23",
    "4.9e-324,5E-324",
    "NaN,NaN",
    "-Infinity,-Infinity"
  })
  void printsDoublesAsMongoexportDoes(double value, String text) {
    assertThat(DoubleText.of(value)).isEqualTo(text);
  }

  @Test
  void rejectsAnInvalidOrOversizeDocumentAndGoesOn() throws IOException {
    byte[] unknownType = bson("{a:true}");
    unknownType[4] = 0x55;

    List<String> seen = read(20, unknownType, bson("{a:'far more than twenty bytes'}"), bson("{}"));

    assertThat(seen).hasSize(3).endsWith("48:{}");
    assertThat(seen.get(0)).startsWith("0:9 bytes, invalid BSON");
    assertThat(seen.get(1)).startsWith("9:20 bytes").contains("--max-document-size");
  }

  @Test
  void survivesAnyDamageInsideADocument() throws IOException {
    byte[] sound =
        bson(
            "{s:'text',o:{a:[1,2.5,true]},b:{$binary:{base64:'AQID',subType:'00'}},r:/x/i,c:{$code:'f',$scope:{x:1}}}");
    for (int position = 4; position < sound.length - 1; position++) {
      for (int value : new int[] {0, 2, 3, 5, 0x7F, 0xFF}) {
        byte[] damaged = sound.clone();
        damaged[position] = (byte) value;
        assertThat(read(1000, damaged, bson("{}"))).hasSize(2);
      }
    }
  }

  @Test
  void rejectsEndlessNestingWithoutOverflowingTheStack() throws IOException {
    int depth = 100_000;
    ByteBuffer nested = ByteBuffer.allocate(5 + 7 * depth).order(ByteOrder.LITTLE_ENDIAN);
    for (int level = depth; level > 0; level--) {
      nested.putInt(5 + 7 * level).put((byte) 3).put((byte) 0);
    }

    assertThat(read(1 << 20, nested.putInt(5).array()))
        .singleElement()
        .asString()
        .contains("depth");
  }

  @Test
  void failsOnBrokenFraming() {
    byte[] sound = bson("{a:'text'}");
    for (byte[] broken :
        List.of(
            Arrays.copyOf(sound, 2),
            Arrays.copyOf(sound, sound.length - 1),
            new byte[8],
            "{\"json\":true}".getBytes(UTF_8))) {
      assertThatThrownBy(() -> read(1000, sound, broken))
          .isInstanceOf(DocbergException.class)
          .hasMessageContainingAll("users.bson", "at byte " + sound.length);
    }
  }
}
