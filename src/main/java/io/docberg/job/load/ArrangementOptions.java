package io.docberg.job.load;

import io.docberg.job.command.Arguments;
import io.docberg.job.command.Option;
import io.docberg.layout.Partitioning;
import io.docberg.layout.TableOptions;
import io.docberg.layout.document.DocumentColumn;
import java.util.List;

/** The options for what a table has beside its records, in {@code load} and {@code alter}. */
public final class ArrangementOptions {
  public static final Option<String> COLUMNS =
      Option.of(
          "columns",
          "LIST|auto",
          "Columns beside the document, such as 'createdAt::timestamp AS at, customer.city::string, folder(dt)::date'.",
          text ->
              text.strip().equalsIgnoreCase("auto")
                  ? text
                  : DocumentColumn.describe(DocumentColumn.parseAll(text)));

  public static final Option<Boolean> LINEAGE =
      Option.flag(
          "lineage", "Add the columns _source_file, _record_number, _load_id and _loaded_at.");

  public static final Option<String> PARTITION_BY =
      Option.of(
          "partition-by",
          "LIST",
          "Partition by these columns and transforms, such as 'day(at), bucket(16, id)', or by a folder's name.",
          text -> Partitioning.parse(text).terms().isEmpty() ? "none" : text);

  public static final List<Option<?>> ALL = List.of(COLUMNS, LINEAGE, PARTITION_BY);

  private ArrangementOptions() {}

  public static TableOptions from(Arguments arguments) {
    return new TableOptions(
        arguments.find(COLUMNS),
        arguments.find(LINEAGE).filter(given -> arguments.has(LINEAGE)),
        arguments.find(PARTITION_BY));
  }
}
