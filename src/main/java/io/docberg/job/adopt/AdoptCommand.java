package io.docberg.job.adopt;

import com.google.common.collect.ImmutableMap;
import io.docberg.error.DocbergException;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Option;
import io.docberg.job.command.Result;
import io.docberg.table.copied.CopiedWarehouse;
import io.docberg.table.copied.Relocation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The {@code adopt} command. */
public final class AdoptCommand {
  private static final Option<List<String>> DROP =
      Option.names(
          "drop",
          "TABLE,...",
          "Take these tables out of the copy's catalog instead. No file is deleted.");

  public static final Command COMMAND =
      new Command(
          "adopt",
          "Make a copied or moved warehouse use its own files, and leave the original as it is.",
          List.of(DROP),
          List.of("adopt --warehouse copy"),
          (context, arguments, results) ->
              run(context, arguments.find(DROP).orElse(List.of()), results));

  private AdoptCommand() {}

  private static void run(JobContext context, List<String> dropped, Consumer<Result> results) {
    try {
      List<CopiedWarehouse.CopiedTable> copiedTables =
          CopiedWarehouse.of(context.spark().conf()).copiedTables();
      if (copiedTables.isEmpty()) {
        context.reporter().warn("Every table already uses the warehouse's own files.");
      }
      for (CopiedWarehouse.CopiedTable copied : copiedTables) {
        boolean drops = dropped.contains(copied.name());
        if (drops) {
          copied.forget();
        } else {
          Relocation.run(context.spark(), copied);
        }
        Map<String, Object> fields = ImmutableMap.of("table", copied.name(), "adopted", !drops);
        results.accept(new Result.Line(fields, (drops ? "Dropped " : "Adopted ") + copied.name()));
      }
    } catch (IOException | SQLException | RuntimeException e) {
      throw DocbergException.explain("adopt the warehouse", e);
    }
  }
}
