/** JSON bytes to normalized documents. May use: text. */
package io.docberg.json;
