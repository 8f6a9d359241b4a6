/**
 * How a command, its options and its receipt's fields are declared. May use: ingest, json, source,
 * table.
 */
package io.docberg.job.command;
