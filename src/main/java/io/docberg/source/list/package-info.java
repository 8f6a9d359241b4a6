/** Turns the paths that a user names into files. May use: nothing. */
package io.docberg.source.list;
