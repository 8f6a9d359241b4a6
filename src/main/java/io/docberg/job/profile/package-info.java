/** The command that lists the paths in a table's documents. May use: json, layout, table. */
package io.docberg.job.profile;
