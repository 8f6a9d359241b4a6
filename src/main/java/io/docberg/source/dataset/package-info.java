/** Divides a whole export into datasets, and names them. May use: nothing. */
package io.docberg.source.dataset;
