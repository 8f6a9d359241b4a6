/** Runs a load again and again on what is new. May use: ingest, source, table. */
package io.docberg.job.watch;
