package io.docberg.job.query;

import io.docberg.error.DocbergException;
import io.docberg.error.Secrets;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Result;
import io.docberg.spark.SessionSettings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SizeEstimator;

/** Runs SQL statements in order, up to the first that fails, and streams their rows. */
public final class Query {
  /** How much is held back to find the columns' widths. */
  private static final int SAMPLE_ROWS = 1_000;

  private static final long SAMPLE_BYTES = 16 << 20;

  private Query() {}

  /** Takes all the rows of one statement that has columns. */
  private interface AnswerTaker {
    void take(StructType schema, Iterator<Map<String, Object>> rows, boolean last);
  }

  private record TableRow(Map<String, Object> fields, TextTable table) implements Result {
    @Override
    public String text() {
      return table.row(fields);
    }
  }

  /** Hands over each row as a result, and each table's header and count as one without fields. */
  public static void run(JobContext context, String script, Consumer<Result> results) {
    runEach(context.session(), script, (schema, rows, last) -> print(schema, rows, results));
  }

  /** Runs every statement to its end, and hands over the rows of the last alone. */
  public static void lastRows(
      SparkSession spark, String script, Consumer<Map<String, Object>> taker) {
    runEach(
        () -> spark,
        script,
        (schema, rows, last) -> rows.forEachRemaining(last ? taker : row -> {}));
  }

  private static void runEach(Supplier<SparkSession> session, String script, AnswerTaker taker) {
    List<String> statements = Statements.split(script);
    if (statements.isEmpty()) {
      throw DocbergException.usage("Cannot run SQL: the text holds no statement.");
    }
    SparkSession spark = session.get();
    for (int index = 0; index < statements.size(); index++) {
      try {
        if (Thread.interrupted()) {
          throw DocbergException.cancelled(new InterruptedException());
        }
        answer(spark, statements.get(index), index == statements.size() - 1, taker);
      } catch (Exception e) { // Spark throws checked exceptions that it does not declare.
        String what = statements.size() == 1 ? "the statement" : "statement " + (index + 1);
        throw secretsOf(spark, statements.get(index))
            .hide(new SqlFailure("run " + what, statements.get(index), e).explain());
      }
    }
  }

  private static Secrets secretsOf(SparkSession spark, String statement) {
    return SessionSettings.secretsOf(spark).withThoseIn(statement);
  }

  /** A row that is no data, but a setting or a plan. */
  private static Map<String, Object> withoutSecrets(Map<String, Object> row, Secrets secrets) {
    if (row.get("key") instanceof String name && Secrets.isName(name)) {
      row.replace("value", Secrets.HIDDEN);
    }
    row.replaceAll(
        (column, value) ->
            value instanceof String text && !column.equals("key") ? secrets.hide(text) : value);
    return row;
  }

  private static void answer(
      SparkSession spark, String statement, boolean last, AnswerTaker taker) {
    Dataset<Row> answer = spark.sql(statement);
    StructType schema = answer.schema();
    if (schema.isEmpty()) {
      return;
    }
    ZoneId zone =
        DateTimeUtils.getZoneId(answer.sparkSession().conf().get("spark.sql.session.timeZone"));
    PlainValues values = new PlainValues(zone);
    LogicalPlan plan = answer.queryExecution().logical();
    Secrets secrets =
        plan instanceof SetCommand || plan instanceof ExplainCommand
            ? secretsOf(spark, statement)
            : null;
    // Without this, tasks would not see what the script has set.
    SQLExecution.withSQLConfPropagated(
        answer.queryExecution().sparkSession(),
        () -> {
          var rows = answer.queryExecution().executedPlan().executeToIterator();
          taker.take(
              schema,
              Stream.generate(() -> rows)
                  .takeWhile(left -> left.hasNext())
                  .map(left -> Uncheck.apply(values::of, left.next(), schema))
                  .map(row -> secrets == null ? row : withoutSecrets(row, secrets))
                  .iterator(),
              last);
          return answer;
        });
  }

  private static void print(
      StructType schema, Iterator<Map<String, Object>> rows, Consumer<Result> results) {
    List<Map<String, Object>> sample = new ArrayList<>();
    long sampleBytes = 0;
    while (sample.size() < SAMPLE_ROWS && sampleBytes < SAMPLE_BYTES && rows.hasNext()) {
      Map<String, Object> row = rows.next();
      sample.add(row);
      sampleBytes += SizeEstimator.estimate(row);
    }
    TextTable table = new TextTable(schema, sample);
    results.accept(Result.caption(table.header()));
    sample.forEach(row -> results.accept(new TableRow(row, table)));
    long count = sample.size();
    for (; rows.hasNext(); count++) {
      results.accept(new TableRow(rows.next(), table));
    }
    results.accept(Result.caption(count == 1 ? "(1 row)" : "(" + count + " rows)"));
  }
}
