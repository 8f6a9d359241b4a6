/** Byte streams to records, whatever their format. May use: json, source. */
package io.docberg.records;
