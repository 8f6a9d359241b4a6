/** Tells what the events of a change log do to documents. May use: json. */
package io.docberg.records.changes;
