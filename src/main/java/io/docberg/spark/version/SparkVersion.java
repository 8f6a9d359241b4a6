package io.docberg.spark.version;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.package$;
import scala.util.Properties;

/** The versions of Spark that docberg has a jar for. */
public enum SparkVersion {
  V3_5("3.5", "2.12", "docberg-spark-3.5.jar"),
  V4_0("4.0", "2.13", "docberg-spark-4.0.jar"),
  V4_1("4.1", "2.13", "docberg.jar");

  /** The version that this jar is for. */
  public static final SparkVersion BUILT = valueOf(MinorApi.VERSION);

  private final String spark;
  private final String scala;
  private final String jar;

  SparkVersion(String spark, String scala, String jar) {
    this.spark = spark;
    this.scala = scala;
    this.jar = jar;
  }

  /** Whether this jar's Spark has the type VARIANT. */
  public static boolean hasVariant() {
    return BUILT != V3_5;
  }

  /** Refuses on Spark 3.5. It takes what follows "Cannot", as {@link Message#of} does. */
  public static void requireVariant(String format, Object... arguments) {
    if (!hasVariant()) {
      throw noVariant(Message.of(format, arguments));
    }
  }

  /** The refusal of what needs VARIANT, such as "read the view x". */
  public static DocbergException noVariant(Message what) {
    return DocbergException.usage(
        "Cannot %s: it needs VARIANT, which Spark 3.5 lacks. Keep doc as text: give the paths that you query columns of their own with %s, or read them with get_json_object(doc, '$.a.b').",
        what, option("columns"));
  }

  /** Refuses the running Spark, unless this jar is for it. It links to nothing that differs. */
  public static void requireRightJar() {
    BUILT.requireFit(package$.MODULE$.SPARK_VERSION(), Properties.versionNumberString());
  }

  void requireFit(String runningSpark, String runningScala) {
    Optional<SparkVersion> right =
        Stream.of(values())
            .filter(version -> runningSpark.startsWith(version.spark + "."))
            .filter(version -> runningScala.startsWith(version.scala + "."))
            .findFirst();
    if (!right.equals(Optional.of(this))) {
      throw DocbergException.usage(
          "Cannot run on Spark %s with Scala %s: this jar is for Spark %s. %s",
          runningSpark,
          runningScala,
          spark,
          right
              .map(version -> "Use " + version.jar + ".")
              .orElse("docberg has jars for Spark 3.5 with Scala 2.12, and Spark 4.0 and 4.1."));
    }
  }

  /** The name of its jar. */
  public String jar() {
    return jar;
  }

  @Override
  public String toString() {
    return spark;
  }
}
