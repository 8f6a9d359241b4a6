/** Iceberg tables, views and catalogs, by name. May use: spark. */
package io.docberg.table;
