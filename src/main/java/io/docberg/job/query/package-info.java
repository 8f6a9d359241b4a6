/** The command that runs SQL. May use: records. */
package io.docberg.job.query;
