/**
 * Divides files among tasks, and opens a range as a sequence of decompressed members. May use:
 * json, spark.
 */
package io.docberg.source.range;
