package io.docberg.cli;

import com.google.common.collect.Maps;
import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Option;
import io.docberg.job.command.StorageOptions;
import io.docberg.job.load.LoadOptions;
import io.docberg.job.query.TextFile;
import io.docberg.spark.SessionRequest;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.collections4.ListUtils;

/** The options that every command takes. */
final class CommonOptions {
  /** How results are printed. */
  enum Format {
    TEXT,
    JSON
  }

  static final Option<String> WAREHOUSE =
      Option.text(
          "warehouse",
          "DIR",
          "The embedded catalog's folder: $DOCBERG_WAREHOUSE, else ./warehouse, if not given.");
  static final Option<String> CATALOG_DB =
      Option.text(
          "catalog-db", "FILE", "The embedded catalog's SQLite file. A remote warehouse needs it.");
  static final Option<String> MASTER =
      Option.text("master", "URL", "Run on this Spark master, through $SPARK_HOME's spark-submit.");

  static final Option<String> CONF =
      Option.text("conf", "KEY=VALUE", "A Spark setting. Give it once for each.");

  static final Option<String> PROPERTIES_FILE =
      Option.text("properties-file", "FILE", "A local file of Spark settings.");
  static final Option<Format> OUTPUT =
      Option.choice("output", Format.class, "Text for people, or one JSON object a line.")
          .orElse("text");
  static final Option<String> RECEIPT =
      Option.text("receipt", "PATH", "Also write the results as JSON lines to this Hadoop path.");
  static final Option<Boolean> VERBOSE =
      Option.flag("verbose", "Show Spark's log, and the stack trace of a failure.");

  static final List<Option<?>> ALL =
      List.of(WAREHOUSE, CATALOG_DB, MASTER, CONF, PROPERTIES_FILE, OUTPUT, RECEIPT, VERBOSE);

  private CommonOptions() {}

  /** The invocation with what its options file adds, which the session may need. */
  static Invocation withOptionsFile(Invocation given) {
    Option<List<String>> settings =
        Option.repeated(CONF.name(), CONF.label(), CONF.help(), Function.identity());
    Arguments arguments =
        LoadOptions.withFile(
            given.arguments(), Option.all(ALL, List.of(settings), StorageOptions.ALL));
    for (Option<?> option : List.of(MASTER, CONF, PROPERTIES_FILE)) {
      if (arguments.has(MASTER) && arguments.has(option) && !given.arguments().has(option)) {
        throw DocbergException.usage(
            "Cannot take %s from the options file: spark-submit starts before that is read. Give %s on the command line.",
            option.name(), option.flagName());
      }
    }
    return new Invocation(
        given.command(),
        arguments,
        ListUtils.union(arguments.find(settings).orElse(List.of()), given.settings()));
  }

  static SessionRequest sessionRequest(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    Map<String, String> settings = new HashMap<>(warehouseStore(invocation));
    settings.putAll(givenSettings(invocation));
    return new SessionRequest(arguments.find(WAREHOUSE), arguments.find(CATALOG_DB), settings);
  }

  /** The settings by which {@code --s3-endpoint} also serves a warehouse that has no endpoint. */
  static Map<String, String> warehouseStore(Invocation invocation) {
    Map<String, String> settings = new TreeMap<>();
    Set<String> given = new HashSet<>(givenSettings(invocation).keySet());
    given.addAll(System.getProperties().stringPropertyNames());
    if (invocation.arguments().has(CATALOG_DB) && !given.contains("spark.hadoop.fs.s3a.endpoint")) {
      StorageOptions.from(invocation.arguments())
          .location()
          .forEach((key, value) -> settings.put("spark.hadoop." + key, value));
    }
    return settings;
  }

  private static Map<String, String> givenSettings(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    if (arguments.has(MASTER) && arguments.get(MASTER).equals(System.getProperty("spark.master"))) {
      // The launcher gave these to spark-submit, which has applied them and added to some.
      return Map.of();
    }
    Map<String, String> settings = new HashMap<>();
    arguments.find(PROPERTIES_FILE).ifPresent(file -> settings.putAll(readProperties(file)));
    for (String setting : invocation.settings()) {
      String[] keyAndValue = setting.split("=", 2);
      if (keyAndValue.length < 2 || keyAndValue[0].isBlank()) {
        throw DocbergException.usage("Cannot use --conf: expected KEY=VALUE.");
      }
      settings.put(keyAndValue[0].strip(), keyAndValue[1]);
    }
    arguments.find(MASTER).ifPresent(master -> settings.put("spark.master", master));
    return settings;
  }

  private static Map<String, String> readProperties(String file) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(TextFile.read(file)));
    } catch (IOException | IllegalArgumentException e) {
      throw DocbergException.usage("Cannot read " + file + ": " + e.getMessage());
    }
    return Maps.transformValues(Maps.fromProperties(properties), String::strip);
  }
}
