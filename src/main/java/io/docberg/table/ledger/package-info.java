/** A table's record of its loads and their files. May use: error. */
package io.docberg.table.ledger;
