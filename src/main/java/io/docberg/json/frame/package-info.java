/**
 * Finds the records in a stream of JSON, and declares the cursor through which every format is
 * read. May use: nothing.
 */
package io.docberg.json.frame;
