/** CSV to records. May use: source, text. */
package io.docberg.records.csv;
