/** Divides files among tasks, and opens their ranges. May use: json, spark. */
package io.docberg.source.range;
