/** Reads one gzip file in several ranges. May use: nothing. */
package io.docberg.source.gzip;
