package io.docberg.sql;

import io.docberg.error.DocbergException;
import java.util.Arrays;
import org.apache.spark.sql.RuntimeConfig;

/** Stages: names for folders, so that {@code @uploads/a.parquet} is a path. */
final class Stages {
  private static final String SETTING = "spark.docberg.stage.";

  private Stages() {}

  /** The path that a staged path stands for; any other path as it is. */
  static String resolve(String path, RuntimeConfig settings) {
    if (!path.startsWith("@")) {
      return path;
    }
    String[] nameAndRest = path.substring(1).split("/", 2);
    String key = SETTING + nameAndRest[0];
    if (!settings.contains(key)) {
      throw DocbergException.usage(
          "Cannot use %s: there is no such stage. Set %s to its folder.", path, key);
    }
    String rest = nameAndRest.length > 1 ? nameAndRest[1] : "";
    if (Arrays.asList(rest.split("/", -1)).contains("..")) {
      throw DocbergException.usage("Cannot use " + path + ": '..' would leave the stage.");
    }
    return settings.get(key).replaceFirst("/$", "") + "/" + rest;
  }
}
