/**
 * The document table: its columns, its view and its rows. May use: json, records, source, table.
 */
package io.docberg.layout.document;
