package io.docberg.job.query;

import java.util.Map;
import java.util.regex.Pattern;

/** The settings whose values no answer repeats, such as {@code fs.s3a.secret.key}. */
final class SecretSettings {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)\\b(?:fs|spark)\\.[\\w.-]{0,200}(?:secret|password|token|credential|[._-]key\\b)");

  private SecretSettings() {}

  static boolean areNamedIn(String text) {
    return NAME.matcher(text).find();
  }

  /** Strikes the value out of a row of {@code SET}, as Spark does only when it lists settings. */
  static Map<String, Object> hideIn(Map<String, Object> row) {
    if (row.get("key") instanceof String name && areNamedIn(name)) {
      row.replace("value", "*********(redacted)");
    }
    return row;
  }
}
