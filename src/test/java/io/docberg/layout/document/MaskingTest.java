package io.docberg.layout.document;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.json.InvalidRecord;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.json.path.JsonPath;
import io.docberg.json.select.FieldMasker;
import io.docberg.table.rules.HashKey;
import io.docberg.testing.Cli;
import io.docberg.testing.EveryFile;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields that are dropped or hashed. */
class MaskingTest {
  private static final String KEY = "the planted key";

  private final String namespace = SharedSpark.newNamespace();
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder, namespace + ".t_raw");
    SharedSpark.session().conf().set("spark.docberg.hash.secret", KEY);
  }

  @AfterEach
  void forgetKey() {
    SharedSpark.session().conf().unset("spark.docberg.hash.secret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      {'a':1}                                  | {}
      {'a':1,'x':2}                            | {'x':2}
      {'x':1,'a':{'k':[1]},'b':{'c':2},'y':2}  | {'x':1,'b':{},'y':2}
      {'a':1,'b.c':2,'x':{'a':3}}              | {'x':{'a':3}}
      {'x':0,'a':1,'b.c':2}                    | {'x':0}
      {'b':[{'c':1,'d':2},[{'c':3}],7,null]}   | {'b':[{'d':2},[{}],7,null]}
      { 'x' : {'k':1,'k':2} , 'a' : 2 , 'y':3 } | {'x':{'k':2},'y':3}
      [{'a':1},'a']                            | [{},'a']
      {'h':null,'b':'c'}                       | {'h':null,'b':'c'}
      {'h':['é',7.0,null,{'k':1}]}             | {'h':[<é>,<7.0>,null,<{'k':1}>]}
      """)
  void pathsRunThroughArrays(String before, String after) throws InvalidRecord {
    Document document = new Normalizer(Wrappers.NONE).read(Loads.json(before).getBytes(UTF_8));
    String expected =
        Pattern.compile("<(.*?)>")
            .matcher(Loads.json(after))
            .replaceAll(value -> '"' + hash(value.group(1)) + '"');
    assertThat(
            FieldMasker.of(
                    List.of(JsonPath.parse("a"), JsonPath.parse("b.c")),
                    List.of(JsonPath.parse("h")),
                    new HashKey(KEY).open())
                .mask(document))
        .hasToString(expected);
  }

  @Test
  void nothingUnmaskedIsInAnyFileOrMessage() throws IOException {
    Path file =
        loads.file(
            "a.json",
            "{'ssn':'planted1','_id':'planted2','email':'planted3'}",
            "{'_id':'x','ssn':'planted4",
            "{'_id':'y','ssn':planted5}",
            "{'_id':'z'}");
    Cli first =
        loads
            .run(
                file,
                "--drop-fields=ssn",
                "--hash-fields=_id,email",
                "--columns=auto",
                "--max-rejects=2")
            .succeeded();
    Cli broken = loads.run(loads.file("b.json", "[{'_id':'y','ssn':planted6,]")).exited(3);
    Cli events =
        loads
            .run(
                loads.file(
                    "c.json",
                    "{'operationType':'replace','clusterTime':{'t':1,'i':1},'documentKey':{'_id':'planted2'},'fullDocument':{'_id':'planted2','ssn':'planted7','v':2}}"),
                "--changes=mongo")
            .succeeded();

    assertThat(first.toString() + broken + events)
        .doesNotContain("planted")
        .contains("record 3", "invalid JSON", "b.json");
    assertThat(loads.docs())
        .containsExactlyInAnyOrder(
            "{'_id':'%s','v':2}".formatted(hash("planted2")), "{'_id':'%s'}".formatted(hash("z")));
    assertThat(loads.ids()).contains(hash("planted2"));
    assertThat(
            rows(
                "SELECT record_number, raw FROM "
                    + loads.rejects()
                    + " WHERE source_file LIKE '%a.json' ORDER BY 1"))
        .containsExactly(List.of("2", "null"), List.of("3", "null"));
    Path folder = SharedSpark.warehouse().resolve(namespace);
    assertThat(EveryFile.holding("planted", folder)).isEmpty();
    assertThat(EveryFile.holding(hash("z"), folder)).isNotEmpty();
  }

  @Test
  void theTableRefusesOtherFieldsAnotherKeyOrNone() {
    Path file = loads.file("a.json", "{'id':1,'email':'a'}");
    loads.load(file, "--hash-fields=email");
    assertThat(loads.run(file, "--drop-fields=other").exited(2).err()).contains("[email] hashed");
    SharedSpark.session().conf().set("spark.docberg.hash.secret", "another");
    assertThat(loads.run(file).exited(2).err()).contains("another key");
    assertThat(loads.run(file, "--action=overwrite").exited(2).err()).contains("another key");
    assertThat(loads.run(file, "--action=overwrite", "--hash-fields=email").succeeded().err())
        .contains("every hash changes");
    rows(
        "CREATE OR REPLACE TABLE %1$s USING iceberg AS SELECT * FROM %1$s"
            .formatted(loads.table()));
    forgetKey();
    assertThat(loads.run(file, "--action=overwrite").exited(2).err())
        .contains("DOCBERG_HASH_SECRET");
    assertThat(
            new Loads(loads.folder())
                .run(loads.file("a.csv", "ssn", "1"), "--drop-fields=ssn")
                .exited(2)
                .err())
        .contains("--layout documents");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --drop-fields=snn             | --max-rejects=1 | ssn
      --hash-fields=card.number     | --max-rejects=1 | cards[*].number
      --drop-fields=fullDocument.ssn | --changes=mongo | ssn
      """)
  void aNewMaskThatMatchesNothingStoresNothing(String mask, String option, String nearest)
      throws IOException {
    String doc = "{'_id':1,'ssn':'planted1','cards':[{'number':'planted2'}]}";
    Path file =
        loads.file(
            "a.json",
            option.contains("mongo")
                ? "{'operationType':'insert','clusterTime':{'t':1,'i':1},'documentKey':{'_id':1},'fullDocument':"
                    + doc
                    + "}"
                : doc,
            "planted3");

    for (String dryRun : List.of("--dry-run=true", "--dry-run=false")) {
      assertThat(loads.run(file, mask, option, dryRun).exited(3).err())
          .contains("nearest path is " + nearest + ")", "--optional-masks")
          .doesNotContain("planted");
    }

    assertThat(column("SHOW TABLES IN " + namespace)).isEmpty();
    assertThat(EveryFile.holding("planted", SharedSpark.warehouse().resolve(namespace))).isEmpty();
    loads.load(file, mask, option, "--optional-masks");
    assertThat(loads.ids()).containsExactly("1");
  }

  @Test
  void masksAndTheirRecordsOutliveARollbackAndComeFromAnyBranch() {
    long unmasked = loads.load(loads.file("a.json", "{'id':0}")).get("snapshot_id").asLong();
    loads.load(
        loads.file("b.json", "{'data':[{'id':1,'SSN':1}]}"),
        "--action=overwrite",
        "--records-at=/data",
        "--drop-fields=ssn");
    loads.iceberg().orElseThrow().manageSnapshots().rollbackTo(unmasked).commit();
    Cli.run("maintain", "--table", loads.table()).succeeded();
    Path next = loads.file("c.json", "{'data':[{'id':2,'ssn':2,'pin':2}]}");
    loads.load(next, "--action=overwrite", "--drop-fields=pin", "--branch=audit");

    assertThat(loads.run(next, "--records-at=none").exited(3).err()).contains("data[*].ssn");
    loads.load(next);

    assertThat(loads.docs()).containsExactly("{'id':0}", "{'id':2}");
  }

  @Test
  void theFirstMasksClearEarlierRejectsAlsoIfNoFileIsNew() throws IOException {
    Path file = loads.file("a.json", "{'id':1,'ssn':1}");
    loads.load(file, loads.file("b.json", "{'id':2}", "{'ssn':planted}"));
    loads.load(file, "--action=overwrite");

    loads.load(file, "--action=overwrite", "--files=new", "--drop-fields=ssn");

    assertThat(loads.docs()).containsExactly("{'id':1}");
    assertThat(rows("SELECT record_number, raw, reason FROM " + loads.rejects()))
        .containsExactly(List.of("2", "null", "invalid JSON: [withheld]"));
    assertThat(EveryFile.holding("planted", SharedSpark.warehouse().resolve(namespace))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--hash-fields=meta.at",
        "--drop-fields=META",
        "--drop-fields=$..at",
        "--drop-fields=key"
      })
  void noMaskHidesWhatAMergeGoesBy(String mask) {
    Path file = loads.file("a.json", "{'key':1,'meta':{'at':1}}");

    loads.run(file, "--action=merge", "--id-fields=key", "--order-by=meta.at", mask).exited(2);

    assertThat(loads.iceberg()).isEmpty();
  }

  private static String hash(String text) {
    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, KEY).hmacHex(text);
  }
}
