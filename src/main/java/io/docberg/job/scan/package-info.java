/** The options that profile and flatten share. May use: json, table. */
package io.docberg.job.scan;
