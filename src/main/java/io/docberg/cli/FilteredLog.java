package io.docberg.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.Secrets;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.ConsoleAppender;
import org.apache.logging.log4j.core.config.AbstractConfiguration;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.ConfigurationSource;
import org.apache.logging.log4j.core.layout.AbstractStringLayout;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Words the lines of the log, with their stack traces, and strikes the secrets out. */
final class FilteredLog extends AbstractStringLayout {
  private final PatternLayout lines =
      PatternLayout.newBuilder().withPattern("%d{HH:mm:ss.SSS} %p %c{1}: %m%n%ex").build();
  private final Secrets secrets;

  FilteredLog(Secrets secrets) {
    super(UTF_8);
    this.secrets = secrets;
  }

  /** Has an appender even when it is off, since Spark replaces a configuration without one. */
  static Configuration toStandardError(Level level, Secrets secrets) {
    return new AbstractConfiguration(null, ConfigurationSource.NULL_SOURCE) {
      @Override
      protected void doConfigure() {
        Appender console =
            ConsoleAppender.newBuilder()
                .setTarget(ConsoleAppender.Target.SYSTEM_ERR)
                .setName("console")
                .setLayout(new FilteredLog(secrets))
                .build();
        addAppender(console);
        // Spark resets the logger's level when it starts, and leaves the appender's.
        getRootLogger().addAppender(console, level, null);
        getRootLogger().setLevel(level);
      }
    };
  }

  @Override
  public String toSerializable(LogEvent event) {
    return secrets.hide(lines.toSerializable(event));
  }
}
