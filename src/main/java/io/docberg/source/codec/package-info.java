/** Decompresses streams, and finds where a gzip stream can be entered. May use: nothing. */
package io.docberg.source.codec;
