/**
 * Finds the columns of a typed table from its sources. May use: json, records, source, spark, text.
 */
package io.docberg.layout.typed.infer;
