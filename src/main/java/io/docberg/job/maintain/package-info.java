/** The {@code maintain} command. May use: ingest, table. */
package io.docberg.job.maintain;
