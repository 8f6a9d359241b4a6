/** The command that runs SQL. May use: records, spark. */
package io.docberg.job.query;
