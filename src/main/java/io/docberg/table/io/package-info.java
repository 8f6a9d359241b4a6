/** Writes and reads data files and delete files. May use: json, spark. */
package io.docberg.table.io;
