/**
 * The command that sends documents to a remote warehouse. May use: ingest, json, output, records,
 * source.
 */
package io.docberg.job.push;
