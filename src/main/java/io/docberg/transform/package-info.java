/**
 * What happens to one record on its way to a document table, as an ordered list of steps. May use:
 * json, records, source, spark, table.
 */
package io.docberg.transform;
