/**
 * The one pipeline of a load: plan, run, tally, commit. May use: json, layout, records, scan,
 * source, spark, table, transform.
 */
package io.docberg.ingest;
