package io.docberg.spark.version;

import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkUserAppException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.util.SparkParserUtils$;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import scala.Option;
import scala.Tuple2;

/** The calls that Spark 3.5 spells in its own way. */
public final class MinorApi {
  static final String VERSION = "V3_5";

  private MinorApi() {}

  public static SparkUserAppException exit(int status) {
    return new SparkUserAppException(status);
  }

  public static void start(
      VectorizedParquetRecordReader reader, ParquetSource file, Configuration settings)
      throws IOException, InterruptedException {
    reader.initialize(file.split(), file.resolving(settings), Option.apply(file.footer()));
  }

  public static LogicalPlan mapNamed(UnresolvedWith with, UnaryOperator<LogicalPlan> change) {
    return with.copy(
        with.child(),
        Scala.sequence(
            Scala.list(with.cteRelations()).stream()
                .map(cte -> new Tuple2<>(cte._1(), (SubqueryAlias) change.apply(cte._2())))
                .toList()));
  }

  public static String unquote(String literal) {
    return SparkParserUtils$.MODULE$.unescapeSQLString(literal);
  }
}
