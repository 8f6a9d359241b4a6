package io.docberg.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.spark.version.SparkVersion;
import io.docberg.testing.Prerequisites;
import io.docberg.testing.Processes;
import io.docberg.testing.SparkHome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code mvn package} makes. */
class PackagingIT {
  /** All that the launcher may call, besides Java. */
  private static final String SHELL_TOOLS =
      "bash cat cksum cut dirname gzip ln ls mkdir mv readlink rm touch";

  /** What every jar says of itself, and lists of services, which Java adds up. */
  private static final String HARMLESS = "META-INF/(?!versions/).*|(LICENSE|NOTICE)[^/]*|.*/";

  @TempDir Path folder;

  @Test
  void theTarballRunsTheReadmesLoadFromAnyFolderWithOnlyAJdk() throws IOException {
    Path home = unpackTarball();
    Path work = Files.createDirectory(folder.resolve("work"));

    Processes.Finished load =
        Processes.command(
                home.resolve("submit/docberg"),
                List.of("load", home.resolve("docs/examples/users.json.gz")),
                List.of("--table", "json.users_raw"))
            .in(work)
            .env("PATH", pathWithoutMaven())
            .env("HOME", folder)
            .env("DOCBERG_CLASS_ARCHIVE", "off")
            .withoutEnv("JAVA_HOME")
            .withoutEnv("SPARK_HOME")
            .run()
            .succeeded();

    assertThat(load.out()).contains("iceberg.json.users_raw");
    assertThat(load.err()).doesNotContain("not found", "WARN", "Warning");
    assertThat(work.resolve("warehouse/catalog.db")).isNotEmptyFile();
    assertThat(work.resolve("warehouse/json/users_raw"))
        .isDirectoryRecursivelyContaining("glob:**.parquet");
    assertThat(home.resolve("submit/thrift-server")).isExecutable();
    assertThat(home.resolve("LICENSE")).isNotEmptyFile();
  }

  @Test
  @Tag("slow")
  void theTarballTakesTheJarForAnOlderSparkOrSaysHowToBuildIt() throws IOException {
    Path spark = SparkHome.path(SparkVersion.V3_5);
    Prerequisites.jar(SparkVersion.V3_5);
    Path home = unpackTarball();
    Processes.Launch query =
        SparkHome.quick(
                Processes.command(
                    home.resolve("submit/docberg"),
                    List.of("sql", "SELECT version()", "--master", "local[1]"),
                    List.of("--warehouse", folder.resolve("warehouse"))))
            .env("SPARK_HOME", spark)
            .in(folder);

    assertThat(query.run().succeeded().out()).contains("3.5.");

    Files.delete(home.resolve(SparkVersion.V3_5.jar()));
    Processes.Finished without = query.run();
    assertThat(without.status()).isOne();
    assertThat(without.err()).contains("mvn -Pspark-3.5 package");
  }

  /** Spark's jars come first on a cluster, so a class or resource in both would be Spark's. */
  @Test
  void theJarHoldsNothingThatSparksJarsHold() throws IOException {
    Set<String> ours = entries(Prerequisites.jar().toFile());
    File[] sparksJars = SparkHome.path().resolve("jars").toFile().listFiles(File::isFile);
    List<String> clashes = new ArrayList<>();
    for (File jar : sparksJars) {
      entries(jar).stream()
          .filter(ours::contains)
          .forEach(entry -> clashes.add(entry + " in " + jar.getName()));
    }

    assertThat(ours).contains("io/docberg/cli/Main.class", "org/apache/iceberg/Table.class");
    assertThat(sparksJars).anyMatch(jar -> jar.getName().startsWith("spark-sql_"));
    assertThat(clashes).isEmpty();
  }

  private static Set<String> entries(File jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar)) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(name -> !name.matches(HARMLESS))
          .collect(Collectors.toSet());
    }
  }

  private Path unpackTarball() throws IOException {
    Path tarball = tarball();
    Path unpacked = Files.createDirectory(folder.resolve("my programs"));
    Processes.command("tar", "-xzf", tarball).in(unpacked).run().succeeded();
    return unpacked.resolve(tarball.getFileName().toString().replace(".tar.gz", ""));
  }

  private static Path tarball() throws IOException {
    try (Stream<Path> built = Files.list(Prerequisites.jar().getParent())) {
      return built
          .filter(file -> file.getFileName().toString().matches("docberg-.*\\.tar\\.gz"))
          .findFirst()
          .orElseThrow(() -> Prerequisites.missing("the tarball, which mvn package builds"));
    }
  }

  private Path pathWithoutMaven() throws IOException {
    Path bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(
        bin.resolve("java"), Path.of(System.getProperty("java.home"), "bin", "java"));
    for (String tool : SHELL_TOOLS.split(" ")) {
      Files.createSymbolicLink(bin.resolve(tool), Prerequisites.onPath(tool).orElseThrow());
    }
    return bin;
  }
}
