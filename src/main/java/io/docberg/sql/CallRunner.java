package io.docberg.sql;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.error.Secrets;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Reporter;
import io.docberg.job.command.Result;
import io.docberg.spark.SessionSettings;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a call's command in the calling thread, so that cancelling the statement stops it. */
final class CallRunner implements Reporter {
  private static final Logger LOG = LoggerFactory.getLogger(CallRunner.class);
  private static final String JOB_DESCRIPTION = "spark.job.description";

  private final Call call;
  private final Secrets secrets;
  private final List<Row> rows = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private CallRunner(Call call, SparkSession spark) {
    this.call = call;
    this.secrets = call.secrets(SessionSettings.secretsOf(spark));
  }

  static List<Row> run(Call call, SparkSession spark) {
    CallRunner runner = new CallRunner(call, spark);
    SparkContext context = spark.sparkContext();
    // The spark-sql shell describes each job by its statement, keys and all.
    String description = context.getLocalProperty(JOB_DESCRIPTION);
    context.setLocalProperty(JOB_DESCRIPTION, call.toString());
    try {
      call.procedure()
          .command()
          .runner()
          .run(
              new JobContext(() -> spark, () -> spark.sessionState().newHadoopConf(), runner),
              call.arguments(spark.conf()),
              runner::add);
      return runner.rows;
    } catch (Exception e) { // Spark throws checked exceptions that it does not declare.
      throw runner.explain(e);
    } finally {
      context.setLocalProperty(JOB_DESCRIPTION, description);
    }
  }

  @Override
  public synchronized void warn(Message message) {
    String warning = secrets.hide(message.worded(call.procedure()::word));
    LOG.warn("{}", warning);
    warnings.add(warning);
  }

  private synchronized void add(Result result) {
    if (!result.fields().isEmpty()) {
      rows.add(call.procedure().columns().row(result.fields(), warnings));
      warnings.clear();
    }
  }

  private DocbergException explain(Exception thrown) {
    DocbergException explained =
        DocbergException.explain("run " + call.procedure().title(), thrown);

    List<String> lines = new ArrayList<>();
    lines.add(explained.message().worded(call.procedure()::word));
    lines.addAll(warnings);
    return secrets.hide(
        new DocbergException(explained.fault(), String.join("\n", lines), explained.getCause()));
  }
}
