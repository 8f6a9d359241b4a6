/**
 * Reads a table's documents or chunks on all cores, and finds those that changed. May use: json,
 * records, spark, table.
 */
package io.docberg.scan;
