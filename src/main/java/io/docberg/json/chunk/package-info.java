/** Cuts a document into chunks, and fits them together again. May use: nothing. */
package io.docberg.json.chunk;
