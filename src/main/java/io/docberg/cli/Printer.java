package io.docberg.cli;

import io.docberg.job.command.Option;
import io.docberg.job.command.Result;
import io.docberg.job.command.ResultJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Prints results as they come, in the format that was asked for. */
final class Printer implements Consumer<Result> {
  private static final Set<String> FILL_TABLES = Set.of("load", "split", "register");

  private static final Pattern SECRET_SETTING =
      Pattern.compile("(?i)secret|password|token|credential|[._-]key\\b");

  private final Invocation invocation;
  private final Console console;
  private final CommonOptions.Format format;
  private boolean namedTable;

  Printer(Invocation invocation, Console console) {
    this.invocation = invocation;
    this.console = console;
    this.format = invocation.arguments().get(CommonOptions.OUTPUT);
  }

  @Override
  public synchronized void accept(Result result) {
    if (format == CommonOptions.Format.JSON) {
      if (!result.fields().isEmpty()) {
        console.print(ResultJson.of(result.fields()));
      }
    } else if (FILL_TABLES.contains(invocation.command().name())) {
      namedTable |= result.fields().get("table") != null;
      result.text().lines().forEach(console::print);
      result.suggestion().map(this::runnable).ifPresent(console::print);
    } else {
      console.print(result.text());
    }
  }

  /** Ends text receipts by saying where their tables are. */
  synchronized void finish(Optional<String> warehouse) {
    if (namedTable) {
      warehouse.ifPresent(folder -> console.print("Warehouse: " + folder));
    }
  }

  /** Makes a suggested command run as printed: by the launcher's path, and on the same catalog. */
  private String runnable(String suggestion) {
    List<String> words = new ArrayList<>();
    words.add(quote(System.getenv().getOrDefault("DOCBERG_LAUNCHER", "docberg")));
    words.add(suggestion);
    for (Option<String> option :
        List.of(
            CommonOptions.WAREHOUSE,
            CommonOptions.CATALOG_DB,
            CommonOptions.MASTER,
            CommonOptions.PROPERTIES_FILE)) {
      invocation
          .arguments()
          .find(option)
          .ifPresent(value -> words.add(option.flagName() + " " + quote(value)));
    }
    List<String> settings = new ArrayList<>();
    CommonOptions.warehouseStore(invocation)
        .forEach((key, value) -> settings.add(key + "=" + value));
    settings.addAll(invocation.settings());
    for (String setting : settings) {
      if (setting.matches("(?s)spark\\.(sql\\.catalog|hadoop)\\..*")
          && !SECRET_SETTING.matcher(setting).find()) {
        words.add(CommonOptions.CONF.flagName() + " " + quote(setting));
      }
    }
    return "Try: " + String.join(" ", words);
  }

  private static String quote(String word) {
    return word.matches("[\\w./:=@,+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
