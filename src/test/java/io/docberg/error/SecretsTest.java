package io.docberg.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          Cannot list ftp://ann:hunter2@files/in: refused | Cannot list ftp://ann:***@files/in: refused
          s3a://AKIA:hun/ter@2@bucket/in is wrong | s3a://AKIA:***@bucket/in is wrong
          redis://:hunter2@cache:6379 | redis://:***@cache:6379
          jdbc:postgresql://db:5432/x?user=a&password=hunter2&ssl=true | jdbc:postgresql://db:5432/x?user=a&password=***&ssl=true
          jdbc:sqlserver://db;PWD={hun;ter 2};encrypt=true | jdbc:sqlserver://db;PWD=***;encrypt=true
          jdbc:oracle:thin:ann/hunter2@db:1521 | jdbc:oracle:thin:ann/***@db:1521
          PUT https://h/o?X-Amz-Signature=ab12&part=1&sig=cd failed | PUT https://h/o?X-Amz-Signature=***&part=1&sig=*** failed
          https://h/v1?access_token=hunter2 | https://h/v1?access_token=***
          sent Authorization: Bearer hunter2 | sent Authorization: ***
          --conf=spark.sql.catalog.c.header.Authorization=Bearer hunter2 next | --conf=spark.sql.catalog.c.header.Authorization=*** next
          spark.sql.catalog.c.header.X-Tenant=hunter2 | spark.sql.catalog.c.header.X-Tenant=***
          {fs.azure.account.key.acme=hunter2 } | {fs.azure.account.key.acme=*** }
          s3_secret_key => 'hun''ter 2', table => 'a.b' | s3_secret_key => ***, table => 'a.b'
          {"client_secret": "hunter2", "id": "7"} | {"client_secret": ***, "id": "7"}
          """)
  void aSecretIsKnownByItsPlace(String text, String shown) {
    assertThat(Secrets.NONE.hide(text)).isEqualTo(shown);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hdfs://namenode:8020/mail/ann@example.com/a.json",
        "abfss://raw@acme.dfs.core.windows.net/in",
        "http://[::1]:9000/a@b",
        "Cannot read /data/token=eth/a.json: it is cut short.",
        "Cannot use --conf: expected KEY=VALUE.",
        "Cannot use 'sort_key=5 AND token = name'.",
        "fs.s3a.aws.credentials.provider=org.example.Provider",
        "in SQL, give s3_access_key and s3_secret_key."
      })
  void otherTextStays(String text) {
    assertThat(Secrets.NONE.hide(text)).isEqualTo(text);
  }

  @Test
  void knownValuesGoWhereverTheyAreQuoted() {
    Secrets secrets =
        Secrets.NONE.withSettings(
            Map.of(
                "spark.docberg.hash.secret", "pepper and salt",
                "spark.sql.catalog.c.header.Authorization", "Bearer abc",
                "spark.sql.catalog.c.credential", "client:s3cr3t-part",
                "spark.sql.catalog.c.uri", "jdbc:mysql://ann:in-the-uri@db/x",
                "spark.sql.catalog.c.token-refresh-enabled", "true",
                "spark.hadoop.fs.s3a.secret.key", "test"));
    assertThat(
            secrets.hide(
                "[pepper and salt] \"abc\" xs3cr3t-party in-the-uri, key test. true abcd test.users"))
        .isEqualTo("[***] \"***\" x***y ***, key ***. true abcd test.users");
  }

  @Test
  void aFailureLosesItsCausesOnlyIfTheyQuoteASecret() {
    Secrets secrets = Secrets.NONE.with(List.of("hunter2-hunter2"));
    DocbergException plain = DocbergException.other("Cannot go on.", new IOException("refused"));
    assertThat(secrets.hide(plain)).isSameAs(plain);
    assertThat(
            secrets.hide(
                DocbergException.other("Cannot go on.", new IOException("no hunter2-hunter2"))))
        .hasMessage("Cannot go on.")
        .hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "token", "token='", "://a:", "'", "spark."})
  void longTextNeedsNoDeepStack(String piece) {
    String text = piece.repeat(20_000);
    assertThat(Secrets.NONE.withThoseIn(text).hide(text)).isNotEmpty();
  }
}
