package io.docberg.job.alter;

import io.docberg.job.command.Arguments;
import io.docberg.job.load.ArrangementOptions;
import io.docberg.layout.TableOptions;
import io.docberg.table.TableName;

/**
 * What a table is to have beside its records from now on.
 *
 * @param forgetsErased whether later loads may bring back the ids that were erased
 */
public record AlterRequest(TableName table, TableOptions tableOptions, boolean forgetsErased) {

  public static AlterRequest from(Arguments arguments) {
    return new AlterRequest(
        arguments.get(AlterCommand.TABLE),
        ArrangementOptions.from(arguments),
        arguments.get(AlterCommand.FORGET_ERASED));
  }
}
