/** The tables that flattening writes. May use: json, records, scan, spark, table. */
package io.docberg.layout.flat;
