/** Cuts a document into chunks, and fits them together again. May use: error. */
package io.docberg.json.chunk;
