package io.docberg.table.rules;

import io.docberg.error.DocbergException;

/** Tells what a table has for the value of a hashed field, to a command that loads nothing. */
public record StoredHashes(String table, Masks masks, HashKey key) {
  /** Refuses without the key that the table was loaded with. */
  public String of(String value) {
    if (!key.check().equals(masks.keyCheck())) {
      throw DocbergException.usage(
          "Cannot compare a hashed field of %s: that needs the key that it was hashed with. Set %s to that one.",
          table, HashKey.PLACES);
    }
    return key.hash(value);
  }
}
