/** BSON to documents. May use: json. */
package io.docberg.records.bson;
