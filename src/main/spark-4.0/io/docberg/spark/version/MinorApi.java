package io.docberg.spark.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkUserAppException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.util.SparkParserUtils$;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import scala.Option;
import scala.Tuple2;

/** The calls that Spark 4.0 spells in its own way. */
public final class MinorApi {
  static final String VERSION = "V4_0";

  /** Spark's limit on the size of a VARIANT. */
  static final int VARIANT_BYTES = 16 << 20;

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
        with.cteRelations()
            .toList()
            .map(cte -> new Tuple2<>(cte._1(), (SubqueryAlias) change.apply(cte._2()))),
        with.allowRecursion());
  }

  /** Spark gets text, since this jar's Jackson is not Spark's. */
  static Variant parseVariant(byte[] json, int from, int length) throws IOException {
    return VariantBuilder.parseJson(new String(json, from, length, UTF_8), false);
  }

  public static String unquote(String literal) {
    return SparkParserUtils$.MODULE$.unescapeSQLString(literal);
  }
}
