/** Writes a folder of files, all or none. May use: json, records, source, spark. */
package io.docberg.output;
