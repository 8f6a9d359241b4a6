/** Finds and adopts the tables of a copied warehouse. May use: spark. */
package io.docberg.table.copied;
