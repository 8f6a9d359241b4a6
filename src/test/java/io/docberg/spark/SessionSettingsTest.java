package io.docberg.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.error.Secrets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SessionSettingsTest {
  private static final String CATALOG = "spark.sql.catalog.iceberg";
  private static final Map<String, String> CLUSTER = Map.of("spark.master", "spark://master:7077");

  @Test
  void takesTheWarehouseFromTheOptionThenTheEnvironmentThenTheWorkingDirectory() {
    Map<String, String> environment = Map.of("DOCBERG_WAREHOUSE", "/from/environment");

    assertThat(
            SessionSettings.of(request("file:///a/../b", null), Map.of(), environment).warehouse())
        .contains("/b");
    assertThat(SessionSettings.of(request(null, null), Map.of(), environment).warehouse())
        .contains("/from/environment");
    assertThat(complete(request(null, null), Map.of()).warehouse())
        .contains(Path.of("warehouse").toAbsolutePath().toString());
  }

  @Test
  void keepsALocalSessionOffTheNetwork() {
    assertThat(complete(request("/w", null), Map.of()).values())
        .containsEntry("spark.master", "local[*,2]")
        .containsEntry("spark.driver.bindAddress", "127.0.0.1")
        .containsEntry("spark.ui.enabled", "false")
        .containsEntry("spark.sql.session.timeZone", "UTC")
        .containsEntry("spark.sql.defaultCatalog", "iceberg")
        .containsEntry(CATALOG + ".database", "/w/catalog.db");
  }

  @Test
  void leavesADefinedCatalogUntouched() {
    Map<String, String> defined = Map.of(CATALOG, "theirs", "spark.master", "yarn");
    SessionSettings settings = complete(request(null, null), defined);

    assertThat(settings.warehouse()).isEmpty();
    assertThat(settings.values().keySet())
        .noneMatch(key -> key.startsWith(CATALOG + "."))
        .doesNotContain("spark.driver.host");
    assertThatThrownBy(() -> complete(request("/w", null), defined))
        .hasMessageContaining("already define the catalog");
  }

  @Test
  void givesEachIcebergCatalogTheHttpClientThatTheJarHolds() {
    String iceberg = "org.apache.iceberg.spark.SparkCatalog";
    String other = "spark.sql.catalog.other";
    Map<String, String> defined =
        Map.of(CATALOG, iceberg, other, iceberg, other + ".http-client.type", "apache");

    assertThat(complete(request(null, null), defined).values())
        .containsEntry(CATALOG + ".http-client.type", "urlconnection")
        .containsEntry(other + ".http-client.type", "apache");
  }

  @Test
  void refusesAClusterWithoutACatalog() {
    assertThatThrownBy(() -> complete(request(null, null), CLUSTER))
        .hasMessageContaining("Define " + CATALOG);
  }

  @Test
  void needsALocalCatalogFileForARemoteWarehouse() {
    assertThatThrownBy(() -> complete(request("s3a://b/w", null), Map.of()))
        .hasMessageContaining("--catalog-db");
    assertThatThrownBy(() -> complete(request("s3a://b/w", "s3a://b/c.db"), Map.of()))
        .hasMessageContaining("expected a local path");
    assertThat(complete(request("s3a://b/w", "/c.db"), Map.of()).values())
        .containsEntry(CATALOG + ".warehouse", "s3a://b/w")
        .containsEntry(CATALOG + ".database", "/c.db");
  }

  @Test
  void addsToTheUsersExtensionsAndRedaction() {
    Map<String, String> values =
        complete(
                request(null, null),
                Map.of("spark.sql.extensions", "a.B", "spark.sql.redaction.string.regex", "pin"))
            .values();

    assertThat(values.get("spark.sql.extensions")).startsWith("a.B,").endsWith("DocbergExtensions");
    assertThat(
            "pin; proc iceberg.system.import ('x'"
                .replaceAll(values.get("spark.sql.redaction.string.regex"), "*"))
        .isEqualTo("*; proc iceberg.system.import *");
  }

  @Test
  void theManualGivesOtherServersTheSameRedaction() {
    assertThat(Path.of("docs/sql.md")).content().contains(Secrets.IN_CALLS);
  }

  private static SessionRequest request(String warehouse, String database) {
    return new SessionRequest(
        Optional.ofNullable(warehouse), Optional.ofNullable(database), Map.of());
  }

  private static SessionSettings complete(SessionRequest request, Map<String, String> submitted) {
    return SessionSettings.of(request, submitted, Map.of());
  }
}
