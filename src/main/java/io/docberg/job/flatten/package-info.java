/**
 * The command that turns documents into tables of plain columns. May use: json, layout, scan,
 * table.
 */
package io.docberg.job.flatten;
