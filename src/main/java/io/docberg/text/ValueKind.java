package io.docberg.text;

/** What one scalar value is, or what several have in common. */
public enum ValueKind {
  /** No value at all. */
  NONE,
  BOOLEAN,
  INTEGER,
  FRACTION,
  /** NaN or an infinity, which counts as a number only among numbers. */
  NON_FINITE,
  DATE,
  LOCAL_TIME,
  INSTANT,
  TEXT;

  /** The narrowest kind that covers both. */
  public ValueKind widen(ValueKind other) {
    if (this == other || other == NONE) {
      return this;
    } else if (this == NONE) {
      return other;
    } else if (isNumber() && other.isNumber()) {
      return FRACTION;
    }
    return isLocal() && other.isLocal() ? LOCAL_TIME : TEXT;
  }

  private boolean isNumber() {
    return this == INTEGER || this == FRACTION || this == NON_FINITE;
  }

  private boolean isLocal() {
    return this == DATE || this == LOCAL_TIME;
  }
}
