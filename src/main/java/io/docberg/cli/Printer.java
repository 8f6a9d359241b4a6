package io.docberg.cli;

import io.docberg.error.Secrets;
import io.docberg.job.command.Option;
import io.docberg.job.command.Result;
import io.docberg.job.command.ResultJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Prints results as they come, in the format that was asked for. */
final class Printer implements Consumer<Result> {
  private static final Set<String> FILL_TABLES = Set.of("load", "split", "register");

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

  /**
   * Makes a suggested command run as printed: by the launcher's path, and on the same catalog. Of
   * {@code --conf} it only reminds, since any setting may hold a secret.
   */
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
          .ifPresent(value -> words.add(option.flagName() + " " + quote(Secrets.NONE.hide(value))));
    }
    CommonOptions.warehouseStore(invocation)
        .forEach(
            (key, value) ->
                words.add(CommonOptions.CONF.flagName() + " " + quote(key + "=" + value)));
    if (invocation.settings().stream()
        .anyMatch(setting -> setting.matches("(?s)spark\\.(sql\\.catalog|hadoop)\\..*"))) {
      words.add("# and your settings, with " + CommonOptions.CONF.flagName());
    }
    return "Try: " + String.join(" ", words);
  }

  private static String quote(String word) {
    return word.matches("[\\w./:=@,+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
