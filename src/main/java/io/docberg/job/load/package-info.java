/**
 * The command that loads files into tables. May use: ingest, json, layout, records, source, spark,
 * table, transform.
 */
package io.docberg.job.load;
