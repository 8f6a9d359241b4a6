/** Takes rows out of a table and all of its history, files and folders. May use: spark. */
package io.docberg.table.purge;
