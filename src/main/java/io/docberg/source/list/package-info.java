/**
 * Turns the paths that a user names into files, and tells data from the markers, metadata and
 * tables that lie beside it. May use: nothing.
 */
package io.docberg.source.list;
