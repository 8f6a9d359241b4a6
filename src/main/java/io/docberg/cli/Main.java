package io.docberg.cli;

import io.docberg.spark.Session;
import io.docberg.spark.version.MinorApi;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import org.apache.spark.SparkUserAppException;

/** Where the launcher and spark-submit enter. */
public final class Main {
  private Main() {}

  @SuppressWarnings("SystemConsoleNull") // Spark 4.1 runs on Java 17 and 21, where it can be null.
  public static void main(String[] words) throws SparkUserAppException {
    // The launcher knows whether standard error is a terminal; Java knows it only of the other two.
    boolean terminal =
        Boolean.parseBoolean(
            System.getProperty("docberg.terminal", String.valueOf(System.console() != null)));
    int status =
        new Program(utf8(FileDescriptor.out), utf8(FileDescriptor.err), terminal, Session::of)
            .run(words);
    if (!runsInYarnMaster()) {
      System.exit(status);
    } else if (status != 0) {
      throw MinorApi.exit(status);
    }
  }

  /** YARN takes any exit of a driver that it hosts for a failure, and runs the command again. */
  private static boolean runsInYarnMaster() {
    return "yarn".equals(System.getProperty("spark.master"))
        && "cluster".equals(System.getProperty("spark.submit.deployMode"));
  }

  private static Writer utf8(FileDescriptor stream) {
    return new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8);
  }
}
