/**
 * Which text is a number or a timestamp, and which type holds many such values. It uses no other
 * package of docberg, and no Spark, Hadoop or Iceberg.
 */
package io.docberg.text;
