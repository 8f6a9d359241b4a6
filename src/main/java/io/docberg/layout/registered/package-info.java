/** Parquet files as a table's data files, if they fit it. May use: records, source, spark. */
package io.docberg.layout.registered;
