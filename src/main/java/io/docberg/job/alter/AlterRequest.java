package io.docberg.job.alter;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.layout.Arrangement;
import io.docberg.table.TableName;

/** What a table is to have beside its records from now on. */
public record AlterRequest(TableName table, Arrangement arrangement) {
  public AlterRequest {
    if (arrangement.equals(Arrangement.AS_IT_IS)) {
      throw DocbergException.usage(
          "Cannot alter %s: give %s, %s or %s.",
          table,
          Message.option("columns"),
          Message.option("lineage"),
          Message.option("partition-by"));
    }
  }
}
