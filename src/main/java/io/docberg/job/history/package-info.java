/** The command that lists a table's loads. May use: table. */
package io.docberg.job.history;
