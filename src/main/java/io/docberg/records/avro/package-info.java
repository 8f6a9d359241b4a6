/** Avro container files to rows. May use: source, spark, text. */
package io.docberg.records.avro;
