/** Iceberg tables, views and catalogs, by name. May use: nothing. */
package io.docberg.table;
