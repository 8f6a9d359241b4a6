/** Finds the records in a stream of JSON. May use: nothing. */
package io.docberg.json.frame;
