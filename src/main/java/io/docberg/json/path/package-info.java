/** The syntax of paths into documents: JSONPath, and the shorter spellings. May use: text. */
package io.docberg.json.path;
