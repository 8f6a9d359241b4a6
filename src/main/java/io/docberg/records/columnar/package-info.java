/** Parquet and ORC to rows, and Spark's values as JSON or text. May use: source, spark. */
package io.docberg.records.columnar;
