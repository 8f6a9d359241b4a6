/** Paths to byte streams: listing, archives, codecs and ranges. May use: json, spark. */
package io.docberg.source;
