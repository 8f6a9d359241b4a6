/**
 * The one pipeline of a load: plan, run, tally, commit. May use: json, layout, output, scan,
 * source, spark, table, transform.
 */
package io.docberg.ingest;
