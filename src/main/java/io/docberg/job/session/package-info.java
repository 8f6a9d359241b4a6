/** The embedded catalog's class, which users' settings name. May use: source, spark, table. */
package io.docberg.job.session;
