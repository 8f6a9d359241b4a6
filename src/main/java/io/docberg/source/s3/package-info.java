/**
 * The endpoint and keys that one call brings for S3, and a quick check that the store answers. May
 * use: spark.
 */
package io.docberg.source.s3;
