/**
 * What all the packages below share: buffers, scans of tokens, and walks of normalized JSON. May
 * use: nothing.
 */
package io.docberg.json;
