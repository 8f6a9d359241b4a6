package io.docberg.cli;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.apache.spark.internal.Logging$;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLoggerFactory;

/** Spark's log: on standard error with {@code --verbose}, and else nowhere. */
final class Logging {
  private Logging() {}

  static void configureServer(boolean verbose) {
    logFrom(verbose ? Level.INFO : Level.WARN);
  }

  static void configure(boolean verbose) {
    if (verbose) {
      logFrom(Level.INFO);
      return;
    }
    if (!usersOwn() && !doWithoutLog4j()) {
      logFrom(Level.OFF);
    }
    // What kills one of Spark's threads fails the job too, and is explained there.
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {});
  }

  /** Saves the start of Log4j, unless it is too late for that, as under spark-submit. */
  private static boolean doWithoutLog4j() {
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    // For the few libraries that call Log4j themselves.
    System.setProperty("log4j2.level", "OFF");
    return LoggerFactory.getILoggerFactory() instanceof NOPLoggerFactory;
  }

  private static boolean usersOwn() {
    return System.getProperty("log4j2.configurationFile") != null;
  }

  /** Leaves the log alone where the user has named a Log4j configuration. */
  private static void logFrom(Level level) {
    if (!usersOwn()) {
      // Once spark-submit has used Spark's default log profile, every start restores it.
      Logging$.MODULE$.org$apache$spark$internal$Logging$$defaultSparkLog4jConfig_$eq(false);
      // Under spark-submit our class loader is not Spark's, and would get a context of its own.
      LoggerContext.getContext(LoggerContext.class.getClassLoader(), false, null)
          .reconfigure(toStandardError(level));
    }
  }

  /** Has an appender even when it is off, since Spark replaces a configuration without one. */
  private static Configuration toStandardError(Level level) {
    var log = ConfigurationBuilderFactory.newConfigurationBuilder();
    var layout =
        log.newLayout("PatternLayout")
            .addAttribute("pattern", "%d{HH:mm:ss.SSS} %p %c{1}: %m%n%ex");
    log.add(log.newAppender("console", "Console").addAttribute("target", "SYSTEM_ERR").add(layout));
    // Spark resets the logger's level when it starts, and leaves the appender's.
    log.add(
        log.newRootLogger(level).add(log.newAppenderRef("console").addAttribute("level", level)));
    return log.build(false);
  }
}
