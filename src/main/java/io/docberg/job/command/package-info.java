/**
 * How a command, its options and its receipt's fields are declared. May use: ingest, json, records,
 * source, table, text.
 */
package io.docberg.job.command;
