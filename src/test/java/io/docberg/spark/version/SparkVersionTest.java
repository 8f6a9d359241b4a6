package io.docberg.spark.version;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkVersionTest {
  @Test
  void takesAnyPatchReleaseAndAVendorsBuild() {
    assertThatCode(() -> SparkVersion.V3_5.requireFit("3.5.2-amzn-1", "2.12.18"))
        .doesNotThrowAnyException();
    assertThatCode(SparkVersion::requireRightJar).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "V4_1, 3.5.5, 2.12.18, Use docberg-spark-3.5.jar.",
    "V4_1, 4.0.1, 2.13.16, Use docberg-spark-4.0.jar.",
    "V3_5, 4.1.2, 2.13.17, Use docberg.jar.",
    "V3_5, 3.5.5, 2.13.8, has jars for Spark 3.5 with Scala 2.12",
    "V4_1, 4.10.0, 2.13.17, has jars for"
  })
  void refusesAnotherSparkAndNamesItsJar(
      SparkVersion jar, String spark, String scala, String advice) {
    assertThatThrownBy(() -> jar.requireFit(spark, scala)).hasMessageContainingAll(spark, advice);
  }
}
