package io.docberg.deployment;

import static io.docberg.deployment.ShippedSettings.CATALOG;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.MinioServer;
import io.docberg.testing.Prerequisites;
import io.docberg.testing.Processes;
import io.docberg.testing.SparkHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Glue and Hive, with the packaged jar and the files in {@code conf/}. Neither holds the view. */
@Tag("slow")
@Tag("colon")
class MetastoresIT {
  @TempDir Path folder;

  @Test
  void glue() throws IOException {
    Path moto =
        Prerequisites.onPath("moto_server")
            .orElseThrow(() -> Prerequisites.missing("moto_server on PATH"));
    MinioServer minio = MinioServer.shared().createBucket("glue");
    Properties settings = ShippedSettings.of("glue");
    settings.put(CATALOG + ".warehouse", "s3://glue/warehouse");
    int port = Processes.freePort();

    try (Processes.Running glue =
        Processes.command(moto, "--host", "127.0.0.1", "--port", port).start()) {
      glue.awaitPort(port);
      requireWholeLife(
          Processes.docberg(script(), "--properties-file", ShippedSettings.store(settings, folder))
              .env("HOME", folder)
              .env("AWS_REGION", MinioServer.REGION)
              .env("AWS_ACCESS_KEY_ID", minio.accessKey())
              .env("AWS_SECRET_ACCESS_KEY", minio.secretKey())
              .env("AWS_ENDPOINT_URL", "http://127.0.0.1:" + port)
              .env("AWS_ENDPOINT_URL_S3", minio.endpoint()),
          "the catalog has no views");
    }

    assertThat(minio.list("glue", "warehouse/json.db/users_raw/data/")).hasSize(1);
  }

  @Test
  void hive() throws IOException {
    Properties settings = ShippedSettings.of("hive");
    // Without an address, Hive's client runs a metastore of its own, on Derby.
    settings.remove(CATALOG + ".uri");
    settings.put(CATALOG + ".warehouse", folder.resolve("warehouse").toUri().toString());
    settings.put("spark.hadoop.datanucleus.schema.autoCreateAll", "true");
    settings.put("spark.hadoop.hive.metastore.schema.verification", "false");
    // That one has no tables for locks.
    settings.put("spark.hadoop.iceberg.engine.hive.lock-enabled", "false");

    requireWholeLife(
        SparkHome.command(
            "spark-submit",
            List.of("--properties-file", ShippedSettings.store(settings, folder)),
            Prerequisites.jar(),
            script()),
        "the catalog refuses it with its VARIANT column");
  }

  /** A load with a reject, a merge, a load that finds nothing new, and upkeep, in one process. */
  private List<String> script() throws IOException {
    Path first =
        Files.writeString(folder.resolve("a.json"), "{\"_id\":1,\"n\":1}\n{\"_id\":2,\"n\":2}\n{");
    Path second = Files.writeString(folder.resolve("b.json"), "{\"_id\":2,\"n\":20}\n");
    return List.of(
        "sql",
        "--output",
        "json",
        """
        PROC iceberg.system.import(source => '%1$s', table => 'json.users_raw');
        PROC iceberg.system.import(source => '%2$s', table => 'json.users_raw', action => 'merge');
        PROC iceberg.system.maintain(table => 'json.users_raw', older_than => '0s');
        PROC iceberg.system.import(source => '%1$s', table => 'json.users_raw', files => 'new');
        SELECT sum(doc:n::int) AS total, (SELECT count(*) FROM json.users_raw_rejects) AS rejects
        FROM json.users_raw"""
            .formatted(first, second));
  }

  private static void requireWholeLife(Processes.Launch launch, String whyNoView) {
    Processes.Finished run = launch.run().succeeded();

    assertThat(run.out()).contains("\"files_skipped\":1", "{\"total\":21,\"rejects\":1}");
    assertThat(run.out()).contains(whyNoView).containsOnlyOnce("Query the table itself");
  }
}
