package io.docberg.job.erase;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.table.rules.HashKey;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What predicates mean on a table with hashed and dropped fields. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MaskedEraseTest {
  private static final String KEY = "spark.docberg.hash.secret";

  private final SparkSession spark = SharedSpark.session().newSession();
  private Loads loads;

  @BeforeAll
  void load(@TempDir Path folder) {
    spark.conf().set(KEY, "a key");
    loads = new Loads(folder);
    Path file =
        loads.file(
            "a.json",
            "{'id':'planted','mail':'planted@a','n':42,'cards':[{'no':1.50}],'home':{'zip':1},'ssn':1,'plan':'a'}",
            "{'id':'2','mail':'b@a','n':7,'plan':'a'}",
            "{'id':'3','mail':null,'plan':'b'}");
    Cli.runIn(
            spark,
            "load",
            file,
            "--table",
            loads.table(),
            "--hash-fields=id,mail,n,cards.no,home",
            "--drop-fields=ssn",
            "--columns=mail::string")
        .succeeded();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id = 'planted' | 1
          'planted@a' = MAIL | 1
          mail IN (lower('PLANTED@A'), 'b@a', NULL) | 2
          mail <> 'planted@a' | 1
          NOT mail <=> 'planted@a' | 2
          mail <=> NULL | 1
          mail IS NOT NULL AND doc IS NOT NULL | 2
          get_json_object(doc, '$.n') = 42 | 1
          CAST(get_json_object(doc, '$.n') AS int) NOT IN (42, 7) | 0
          get_json_object(doc, '$.cards[0].no') = 1.50 | 1
          get_json_object(doc, '$.plan') LIKE 'a%' AND mail = 'b@a' | 1
          """)
  void aComparedValueIsHashedFirst(String where, int documents) {
    assertThat(matches(where)).isEqualTo(documents);
  }

  @Test
  @Tag("variant")
  void soItIsThroughAVariant() {
    assertThat(matches("variant_get(parse_json(doc), '$.n', 'int') = 42")).isOne();
  }

  @Test
  @Tag("colon")
  void soItIsThroughAColon() {
    assertThat(matches("doc:mail::string = 'planted@a' AND doc:n::int = 42")).isOne();
    assertThat(matches("doc:['mail']::varchar IN ('b@a') OR doc:cards[0].no::string = '1.50'"))
        .isEqualTo(2);
    erase(spark, "doc:mail::string LIKE 'planted%'").exited(2);
  }

  @Test
  void theStoredHashMatchesToo() {
    assertThat(matches("mail = '" + new HashKey("a key").hash("b@a") + "'")).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mail LIKE 'planted%'",
        "lower(mail) = 'planted@a'",
        "id > 'planted'",
        "mail = id",
        "contains(doc, 'planted')",
        "get_json_object(doc, '$.cards') LIKE '%planted%'",
        "get_json_object(doc, '$.cards[*].no') = 'planted'",
        "get_json_object(doc, '$.home.zip') = 'planted'",
        "get_json_object(doc, '$.n') = 4.2e1",
        "get_json_object(doc, '$.ssn') = 'planted'",
        "get_json_object(doc, '$.ssn') IS NULL"
      })
  void whatMasksLeaveNoAnswerToIsRefused(String where) {
    assertThat(erase(spark, where).exited(2).err())
        .contains("Cannot erase")
        .doesNotContain("planted");
  }

  @Test
  void onlyAHashedFieldNeedsTheKey() {
    SparkSession other = SharedSpark.session().newSession();
    for (String key : List.of("", "another key")) {
      other.conf().set(KEY, key);
      assertThat(erase(other, "mail = 'b@a'").exited(2).err()).contains(KEY);
      erase(other, "get_json_object(doc, '$.plan') = 'b'").succeeded();
    }
  }

  private int matches(String where) {
    return erase(spark, where).succeeded().line().get("ids_erased").asInt();
  }

  private Cli erase(SparkSession session, String where) {
    return Cli.runIn(
        session, "erase", "--table", loads.table(), "--where", where, "--dry-run", "--output=json");
  }
}
