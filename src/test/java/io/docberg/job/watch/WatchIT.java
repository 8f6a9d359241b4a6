package io.docberg.job.watch;

import static io.docberg.job.load.Loads.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.BadFilesTest;
import io.docberg.testing.Manual;
import io.docberg.testing.MinioServer;
import io.docberg.testing.Prerequisites;
import io.docberg.testing.Processes;
import io.docberg.testing.Processes.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's systemd command, as a process, with its source and its table on MinIO. */
@Tag("slow")
class WatchIT {
  private static final String BUCKET = "watched";
  private static final int RECORDS = 500;

  @TempDir Path folder;

  @Test
  void everyRecordLandsOnceThroughDamageAnOutageAndAKill() throws IOException {
    try (MinioServer minio = MinioServer.start("watch-key", "watch-secret").createBucket(BUCKET)) {
      Files.writeString(
          folder.resolve("shop.yaml"),
          """
          sources: [s3a://watched/in/]
          table: db.events
          warehouse: s3a://watched/warehouse
          catalog-db: catalog.db
          s3-endpoint: %s
          damaged-files: skip
          output: json
          # S3A would otherwise try for two minutes before a round fails.
          conf: {spark.hadoop.fs.s3a.retry.limit: 1, spark.hadoop.fs.s3a.attempts.maximum: 1}
          """
              .formatted(minio.endpoint()));

      try (Running watcher = asInTheManual(minio)) {
        watcher.awaitOutput("Waiting for s3a://watched/in/");
        minio.put(BUCKET, "in/0.json.gz", file(0));
        awaitRows(watcher, RECORDS);
        minio.put(BUCKET, "in/1.json.gz", Arrays.copyOf(file(1), file(1).length - 20));
        minio.put(BUCKET, "in/2.json.gz", file(2));
        watcher.awaitOutput(json("'files_damaged':['s3a://watched/in/1.json.gz']"));
        awaitRows(watcher, 2 * RECORDS);

        minio.interrupt(() -> watcher.awaitOutput("Each round will try again."));
        minio.put(BUCKET, "in/3.json.gz", file(3));
        awaitRows(watcher, 3 * RECORDS);

        minio.put(BUCKET, "in/4.json.gz", file(4));
        watcher.awaitThat(
            "a fourth load to begin or end",
            () ->
                !minio.list(BUCKET, "warehouse/db/events/_loads/").isEmpty()
                    || rows(watcher) == 4 * RECORDS);
      }

      minio.put(BUCKET, "in/1.json.gz", file(1));
      try (Running watcher = asInTheManual(minio)) {
        watcher.awaitThat("the mended file", () -> rows(watcher) >= RECORDS);
        watcher.handle().destroy();
        assertThat(watcher.await().succeeded().err()).doesNotContain("\tat ", minio.secretKey());
      }

      String counts =
          withKeys(
                  minio,
                  Processes.docberg(
                      "sql",
                      "SELECT count(*) AS n, count(DISTINCT id) AS ids, (SELECT count(*) FROM db.events_rejects) AS damaged FROM db.events",
                      "--warehouse=s3a://watched/warehouse",
                      "--catalog-db=" + folder.resolve("catalog.db"),
                      "--conf=spark.hadoop.fs.s3a.endpoint=" + minio.endpoint(),
                      "--conf=spark.hadoop.fs.s3a.path.style.access=true",
                      "--output=json"))
              .run()
              .succeeded()
              .out();
      assertThat(counts.strip()).isEqualTo(json("{'n':2500,'ids':2500,'damaged':1}"));
    }
  }

  private Running asInTheManual(MinioServer minio) {
    String command =
        Manual.block("production.md", "ini").replaceFirst("(?s).*ExecStart=([^\n]*).*", "$1");
    List<String> words =
        Stream.of(command.split(" "))
            .map(word -> word.replace("/opt/docberg", Prerequisites.PROJECT.toString()))
            .map(word -> word.replace("/etc/docberg", folder.toString()))
            .map(word -> word.equals("1m") ? "1s" : word)
            .toList();
    Prerequisites.jar();
    return withKeys(minio, Processes.command(words)).start();
  }

  private static Processes.Launch withKeys(MinioServer minio, Processes.Launch launch) {
    return launch
        .env("AWS_ACCESS_KEY_ID", minio.accessKey())
        .env("AWS_SECRET_ACCESS_KEY", minio.secretKey())
        .env("AWS_REGION", MinioServer.REGION);
  }

  private static void awaitRows(Running watcher, int rows) {
    watcher.awaitThat(rows + " rows", () -> rows(watcher) >= rows);
  }

  private static int rows(Running watcher) {
    return Pattern.compile("\"rows_written\":(\\d+),")
        .matcher(watcher.out())
        .results()
        .mapToInt(found -> Integer.parseInt(found.group(1)))
        .sum();
  }

  private static byte[] file(int number) {
    return BadFilesTest.gzipped(number * RECORDS, RECORDS);
  }
}
