package io.docberg.deployment;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** The files in {@code conf/}, for a test to put its addresses into. */
final class ShippedSettings {
  static final String CATALOG = "spark.sql.catalog.iceberg";

  private ShippedSettings() {}

  static Properties of(String... names) throws IOException {
    Properties settings = new Properties();
    for (String name : names) {
      try (Reader reader = Files.newBufferedReader(Path.of("conf", name + ".properties"))) {
        settings.load(reader);
      }
    }
    return settings;
  }

  static Path store(Properties settings, Path folder) throws IOException {
    Path file = folder.resolve("site.properties");
    try (Writer writer = Files.newBufferedWriter(file)) {
      settings.store(writer, null);
    }
    return file;
  }
}
