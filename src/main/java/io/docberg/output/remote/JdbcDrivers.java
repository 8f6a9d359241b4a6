package io.docberg.output.remote;

import io.docberg.error.DocbergException;
import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.apache.commons.io.FileUtils;

/** Finds the driver of a JDBC URL, which no message quotes because it may hold a password. */
public final class JdbcDrivers {
  private JdbcDrivers() {}

  /** The driver from a jar or a folder of jars if one is given, else from the class path. */
  public static Driver find(String url, Optional<Path> jars) {
    try {
      return jars.isPresent() ? fromJars(url, jars.get()) : DriverManager.getDriver(url);
    } catch (SQLException e) {
      throw DocbergException.usage(
          "Cannot push: no JDBC driver takes --jdbc-url. Check the URL, and give the warehouse's"
              + " driver with --jdbc-driver JAR.");
    } catch (IOException | ServiceConfigurationError | LinkageError e) {
      throw DocbergException.usage(
          "Cannot load the JDBC driver: %s. If it needs other jars, give --jdbc-driver a folder that holds them all.",
          DocbergException.rootCause(e));
    }
  }

  private static Driver fromJars(String url, Path path) throws IOException, SQLException {
    if (!Files.exists(path)) {
      throw DocbergException.usage("Cannot load the JDBC driver: " + path + " does not exist.");
    }
    File[] jars =
        Files.isDirectory(path)
            ? FileUtils.listFiles(path.toFile(), new String[] {"jar"}, false).toArray(File[]::new)
            : new File[] {path.toFile()};
    // Apart from our class path, so that the driver's libraries do not meet Spark's.
    ClassLoader loader =
        new URLClassLoader(FileUtils.toURLs(jars), ClassLoader.getPlatformClassLoader());
    for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
      if (driver.acceptsURL(url)) {
        return driver;
      }
    }
    throw new SQLException("No suitable driver");
  }
}
