/** What a layout tells the pipeline: how records become rows. May use: json, source, table. */
package io.docberg.layout;
