package io.docberg.spark.version;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.SparkUserAppException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.util.SparkParserUtils$;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import scala.Option;
import scala.Tuple3;

/** The calls that Spark 4.1 spells in its own way. */
public final class MinorApi {
  static final String VERSION = "V4_1";

  /** Spark's limit on the size of a VARIANT. */
  static final int VARIANT_BYTES = 128 << 20;

  /** The record was held to the document size limit already. */
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private MinorApi() {}

  /** What a driver throws to end with a status, where it may not exit. */
  public static SparkUserAppException exit(int status) {
    return new SparkUserAppException(status, null);
  }

  public static void start(
      VectorizedParquetRecordReader reader, ParquetSource file, Configuration settings)
      throws IOException, InterruptedException {
    // Given the stream and the footer, the reader never opens this file.
    Path unopened = new Path("file:///parquet");
    reader.initialize(
        new FileSplit(unopened, 0, Long.MAX_VALUE, new String[0]),
        new TaskAttemptContextImpl(settings, new TaskAttemptID()),
        Option.apply(
            HadoopInputFile.fromStatus(new FileStatus(0, false, 0, 0, 0, unopened), settings)),
        Option.apply(file.stream()),
        Option.apply(file.footer()));
  }

  /** Changes the queries that a WITH names. */
  public static LogicalPlan mapNamed(UnresolvedWith with, UnaryOperator<LogicalPlan> change) {
    return with.copy(
        with.child(),
        with.cteRelations()
            .toList()
            .map(cte -> new Tuple3<>(cte._1(), (SubqueryAlias) change.apply(cte._2()), cte._3())),
        with.allowRecursion());
  }

  static Variant parseVariant(byte[] json, int from, int length) throws IOException {
    try (JsonParser parser = PARSERS.createParser(json, from, length)) {
      parser.nextToken();
      return VariantBuilder.parseJson(parser, false);
    }
  }

  /** The value of a string of SQL, given with its quotes. */
  public static String unquote(String literal) {
    return SparkParserUtils$.MODULE$.unescapeSQLString(literal, false);
  }
}
