/**
 * The command that puts chunks back together. May use: ingest, json, layout, output, scan, source,
 * spark, table.
 */
package io.docberg.job.join;
