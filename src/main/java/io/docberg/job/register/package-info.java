/**
 * The command that adopts Parquet files where they lie. May use: ingest, layout, source, spark,
 * table.
 */
package io.docberg.job.register;
