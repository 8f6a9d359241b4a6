package io.docberg.job.erase;

import io.docberg.job.command.Arguments;
import io.docberg.table.TableName;

/**
 * What to erase.
 *
 * @param where a predicate in Spark SQL. It names a person, so this request's text leaves it out.
 */
public record EraseRequest(TableName table, String where, boolean dryRun) {
  public static EraseRequest from(Arguments arguments) {
    return new EraseRequest(
        arguments.get(EraseCommand.TABLE),
        arguments.get(EraseCommand.WHERE),
        arguments.get(EraseCommand.DRY_RUN));
  }

  @Override
  public String toString() {
    return "erase from " + table + (dryRun ? ", as a dry run" : "");
  }
}
