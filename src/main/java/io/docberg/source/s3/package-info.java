/** Tells why an S3 store cannot be reached. May use: nothing. */
package io.docberg.source.s3;
