/** Reads the options file. May use: source. */
package io.docberg.job.options;
