package io.docberg.spark.version;

import org.apache.spark.SparkUserAppException;

/** The calls that Spark 4.1 spells in its own way. */
public final class SparkApi {
  static final String VERSION = "V4_1";

  private SparkApi() {}

  /** What a driver throws to end with a status, where it may not exit. */
  public static SparkUserAppException exit(int status) {
    return new SparkUserAppException(status, null);
  }
}
