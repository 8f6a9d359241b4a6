/** Turns one JSON value into its normal form. May use: text. */
package io.docberg.json.normalize;
