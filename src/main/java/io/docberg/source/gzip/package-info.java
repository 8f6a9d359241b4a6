/** Reads one gzip file in several ranges. May use: error. */
package io.docberg.source.gzip;
