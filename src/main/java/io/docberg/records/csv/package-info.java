/** CSV to records. May use: json, source, text. */
package io.docberg.records.csv;
