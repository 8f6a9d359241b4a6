/** A load's options for CSV. May use: records, text. */
package io.docberg.job.load.tabular;
