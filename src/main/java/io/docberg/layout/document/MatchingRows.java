package io.docberg.layout.document;

import io.docberg.table.TableVersion;
import io.docberg.table.merge.Overwrite;
import io.docberg.table.merge.RowCondition;
import org.apache.spark.sql.SparkSession;

/** Finds the stored rows, of a table of any kind, that match a user's predicate. */
public final class MatchingRows {
  private MatchingRows() {}

  public static Overwrite.Found find(
      SparkSession spark, TableVersion table, RowCondition condition) {
    return Overwrite.where(spark, table, condition);
  }
}
