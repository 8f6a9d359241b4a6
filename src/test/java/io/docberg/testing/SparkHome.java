package io.docberg.testing;

import io.docberg.spark.version.SparkVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The Spark installation that {@code SPARK_HOME} names. Without one, the test is skipped. */
public final class SparkHome {
  /** Short-lived JVMs start about twice as fast without the optimizing compiler. */
  public static final String QUICK_JVM =
      "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseParallelGC -XX:MetaspaceSize=256m";

  private SparkHome() {}

  public static Path path() {
    return path(SparkVersion.V4_1);
  }

  /** An older Spark has a variable of its own, such as {@code SPARK_3_5_HOME}. */
  public static Path path(SparkVersion version) {
    String variable =
        version == SparkVersion.V4_1
            ? "SPARK_HOME"
            : "SPARK_" + version.toString().replace('.', '_') + "_HOME";
    String home = System.getenv(variable);
    if (home == null || !Files.isExecutable(Path.of(home, "bin", "spark-submit"))) {
      throw Prerequisites.missing("Spark " + version + ", with " + variable + " pointing to it");
    }
    return Path.of(home);
  }

  /** A program of Spark's {@code bin} folder, such as {@code spark-submit}. */
  public static Processes.Launch command(String program, Object... arguments) {
    return command(path(), program, arguments);
  }

  public static Processes.Launch command(Path home, String program, Object... arguments) {
    return quick(Processes.command(home.resolve("bin").resolve(program), List.of(arguments)))
        .env("SPARK_HOME", home);
  }

  /** A launch whose Spark JVMs, if it starts any, start quickly. */
  public static Processes.Launch quick(Processes.Launch launch) {
    return launch
        .env("SPARK_SCALA_VERSION", "2.13")
        .env("SPARK_SUBMIT_OPTS", QUICK_JVM)
        .env("SPARK_DAEMON_JAVA_OPTS", QUICK_JVM)
        .env("SPARK_BEELINE_OPTS", QUICK_JVM);
  }
}
