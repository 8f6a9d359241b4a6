/** Gets files into a remote warehouse once each, through its stage and JDBC. May use: spark. */
package io.docberg.output.remote;
