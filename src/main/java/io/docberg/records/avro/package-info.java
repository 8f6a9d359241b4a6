/** Avro container files to rows. May use: source, text. */
package io.docberg.records.avro;
