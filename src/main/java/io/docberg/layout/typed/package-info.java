/** The typed table, with a column for each field. May use: json, records, source, table. */
package io.docberg.layout.typed;
