/** Reads the options file. May use: nothing. */
package io.docberg.job.options;
