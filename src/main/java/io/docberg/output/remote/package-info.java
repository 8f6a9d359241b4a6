/** Gets files into a remote warehouse once each, through its stage and JDBC. May use: nothing. */
package io.docberg.output.remote;
