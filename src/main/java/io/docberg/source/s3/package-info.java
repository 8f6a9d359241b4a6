/** Tells why an S3 store cannot be reached. May use: error. */
package io.docberg.source.s3;
