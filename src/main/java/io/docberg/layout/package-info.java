/**
 * What a layout tells the pipeline: how records become rows. May use: json, source, table,
 * transform.
 */
package io.docberg.layout;
