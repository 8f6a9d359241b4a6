/** Writes and reads data files and delete files. May use: spark. */
package io.docberg.table.io;
