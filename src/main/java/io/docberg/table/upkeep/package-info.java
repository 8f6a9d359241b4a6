/** Runs Iceberg's maintenance in a safe order. May use: nothing. */
package io.docberg.table.upkeep;
