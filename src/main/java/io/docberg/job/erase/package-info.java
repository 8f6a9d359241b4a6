/** The {@code erase} command. May use: ingest, json, layout, spark, table. */
package io.docberg.job.erase;
