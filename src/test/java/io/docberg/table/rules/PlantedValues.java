package io.docberg.table.rules;

import io.docberg.testing.EveryFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;

/** Finds the model test's planted values in every file and name under a folder, and in the log. */
final class PlantedValues extends AbstractAppender implements AutoCloseable {
  private static final Pattern PLANTED =
      Pattern.compile("planted-(?:key|(?:ssn|card)\\d+x\\d+x|(?:mail|torn)\\d+x)");

  private final Map<Path, Set<String>> decoded = new HashMap<>();
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  /** Listens to the log until it is closed. */
  PlantedValues() {
    super("planted", null, null, true, null);
    start();
    LoggerContext.getContext(false)
        .getConfiguration()
        .getRootLogger()
        .addAppender(this, Level.INFO, null);
    Configurator.setRootLevel(Level.INFO);
  }

  static Set<String> in(String text) {
    return PLANTED.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  Set<String> logged() {
    return logged;
  }

  /** By value, a file or folder that has it. No file of a table changes, so each is read once. */
  Map<String, Path> under(Path folder) throws IOException {
    Map<String, Path> found = new HashMap<>();
    try (Stream<Path> all = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      for (Path path : all.toList()) {
        if (!decoded.containsKey(path)) {
          decoded.put(path, in(path + (Files.isRegularFile(path) ? EveryFile.decode(path) : "")));
        }
        decoded.get(path).forEach(value -> found.put(value, path));
      }
    }
    return found;
  }

  @Override
  public void append(LogEvent event) {
    String trace = event.getThrown() == null ? "" : ExceptionUtils.getStackTrace(event.getThrown());
    String line = event.getLoggerName() + ": " + event.getMessage().getFormattedMessage() + trace;
    if (!in(line).isEmpty()) {
      logged.add(line);
    }
  }

  @Override
  public void close() {
    Configurator.setRootLevel(Level.OFF);
    LoggerContext.getContext(false).getConfiguration().getRootLogger().removeAppender(getName());
  }
}
