/** Iceberg tables, views and catalogs, by name. May use: error. */
package io.docberg.table;
