/** The one grammar of numbers and timestamps, and the type that holds many. May use: nothing. */
package io.docberg.text;
