/** CSV to records. May use: text. */
package io.docberg.records.csv;
