/**
 * Tells what a file is, in {@link io.docberg.source.archive.FormatProbe}, and takes its codecs and
 * archives off, however they nest. May use: json, spark.
 */
package io.docberg.source.archive;
