/** The syntax of paths into documents: JSONPath, and the shorter spellings. May use: nothing. */
package io.docberg.json.path;
