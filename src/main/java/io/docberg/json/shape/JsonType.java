package io.docberg.json.shape;

import java.util.Locale;

/** The JSON values that get a column each. Where a path holds several, the first has its name. */
public enum JsonType {
  NUMBER,
  BOOLEAN,
  STRING,
  /** An object or array at the depth limit. */
  JSON;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
