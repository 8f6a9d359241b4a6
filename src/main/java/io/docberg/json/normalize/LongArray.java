package io.docberg.json.normalize;

/**
 * What the normalizer saw of a long array, so that a walk that only wants its ends can leap.
 *
 * @param last where its last element starts
 */
public record LongArray(int last, int elements) {
  /** In bytes. */
  static final int SHORTEST = 16 << 10;
}
