/** The paths and types of documents, and the flat tables that they make. May use: text. */
package io.docberg.json.shape;
