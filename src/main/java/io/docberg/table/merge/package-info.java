/** Decides which rows a merge keeps. May use: json, spark, text. */
package io.docberg.table.merge;
