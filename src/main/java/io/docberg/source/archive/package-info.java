/** Takes the codecs and archives off a file, however they nest. May use: nothing. */
package io.docberg.source.archive;
