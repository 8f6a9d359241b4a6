/** The {@code alter} command. May use: ingest, layout, table. */
package io.docberg.job.alter;
