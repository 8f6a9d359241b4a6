/**
 * What differs between the versions of Spark. A build adds the classes of {@code
 * src/main/spark-3.5}, or those of {@code spark-4} and of {@code spark-4.0} or {@code spark-4.1}.
 * May use: nothing.
 */
package io.docberg.spark.version;
