package io.docberg.job.command;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/**
 * What a job runs in.
 *
 * @param session gives the same Spark session at each call, and starts it at the first
 * @param hadoop gives the Hadoop settings without starting Spark
 */
public record JobContext(
    Supplier<SparkSession> session, Supplier<Configuration> hadoop, Reporter reporter) {
  /** For a program's own session, with warnings in the words of the command line. */
  public static JobContext of(SparkSession spark, Consumer<String> warnings) {
    return new JobContext(
        () -> spark,
        () -> spark.sessionState().newHadoopConf(),
        message -> warnings.accept(message.toString()));
  }

  public SparkSession spark() {
    return session.get();
  }
}
