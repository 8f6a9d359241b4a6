package io.docberg.json.shape;

import java.io.Serializable;
import java.util.List;

/**
 * A column of values from the documents, and where they are found.
 *
 * @param keys lead from the value that a row stands for to this column's value
 * @param mixed whether the path also holds values of another kind
 * @param cutJson whether it holds an object or array that chunking cut
 */
record ValueColumn(FlatColumn column, List<Key> keys, JsonType kind, boolean mixed, boolean cutJson)
    implements Serializable {}
