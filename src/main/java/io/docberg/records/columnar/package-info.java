/** Parquet and ORC to rows, and Spark's values as JSON or text. May use: json, source, spark. */
package io.docberg.records.columnar;
