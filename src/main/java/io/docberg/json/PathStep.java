package io.docberg.json;

import java.io.Serializable;

/** One step of a path into a document. */
public sealed interface PathStep extends Serializable {
  /** To the member of an object that has this key. */
  record Member(String key) implements PathStep {}

  /** To an element of an array, counted from 0. */
  record Element(int index) implements PathStep {}
}
