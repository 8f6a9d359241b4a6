/**
 * The Spark SQL extension: a thin door that parses statements and answers with rows. May use: job,
 * layout, spark, table.
 */
package io.docberg.sql;
