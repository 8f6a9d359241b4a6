/** Reads the paths of a query from the text of {@code doc}. May use: json, spark. */
package io.docberg.sql.path;
