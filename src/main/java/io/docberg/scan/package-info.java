/** Reads a table's documents or chunks on all cores. May use: json, spark, table. */
package io.docberg.scan;
