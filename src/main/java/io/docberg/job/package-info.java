/** The list of commands. Each has a package below this one. May use: nothing. */
package io.docberg.job;
