/** The one grammar of numbers and timestamps, and the type that holds many. May use: error. */
package io.docberg.text;
