/**
 * All that a table remembers, the keys under which it is stored, and the one check of a request
 * against it. May use: json.
 */
package io.docberg.table.rules;
