/**
 * The command that cuts documents into chunks. May use: ingest, json, layout, output, source,
 * spark, table.
 */
package io.docberg.job.split;
