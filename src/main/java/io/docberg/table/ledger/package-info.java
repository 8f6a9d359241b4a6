/** A table's record of its loads and their files. May use: nothing. */
package io.docberg.table.ledger;
