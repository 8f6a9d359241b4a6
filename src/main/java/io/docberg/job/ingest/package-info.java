/** The receipt of every command that takes files into a table. May use: ingest, json, table. */
package io.docberg.job.ingest;
