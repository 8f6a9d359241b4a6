/** The list of commands. Each has a package below this one. May use: error. */
package io.docberg.job;
