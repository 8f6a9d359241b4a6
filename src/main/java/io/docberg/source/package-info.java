/**
 * What the packages below it share: a source file, which is a stored file or standard input, its
 * name and format, globs, and the file systems that hold it. Imports run from {@code dataset}
 * through {@code range}, {@code archive}, {@code list} and {@code codec} to this package, and from
 * here to {@code s3}. May use: spark.
 */
package io.docberg.source;
