/**
 * The command that cuts documents into chunks. May use: ingest, json, layout, output, source,
 * table.
 */
package io.docberg.job.split;
