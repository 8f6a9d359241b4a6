/**
 * The document table: its columns, its view and its rows. May use: json, records, scan, source,
 * spark, table, text, transform.
 */
package io.docberg.layout.document;
