/**
 * The command line: a thin door that parses words and prints results. May use: http, job, source,
 * spark.
 */
package io.docberg.cli;
