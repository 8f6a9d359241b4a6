/** Tells why an S3 store cannot be reached. May use: spark. */
package io.docberg.source.s3;
