/** Finds and masks the values at paths of normalized documents. May use: nothing. */
package io.docberg.json.select;
