package io.docberg.json.frame;

/** How a file's records are set apart. */
public enum Framing {
  /** One top-level array, or else values one after another. */
  AUTO,
  /** No record goes past the end of its line. */
  LINES,
  /** The elements of one top-level array. */
  ARRAY
}
