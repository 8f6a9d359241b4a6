/** The {@code maintain} command. May use: ingest, layout, table. */
package io.docberg.job.maintain;
