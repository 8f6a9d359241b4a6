/**
 * A failure, whose fault it is, and messages that each door words in its own terms. May use:
 * nothing.
 */
package io.docberg.error;
