package io.docberg.sql;

import io.docberg.spark.version.MajorApi;
import io.docberg.spark.version.Scala;
import io.docberg.spark.version.VariantValues;
import io.docberg.sql.catalyst.Catalyst;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.StructsToJson;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoDir;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.QueryExecution;
import scala.Option;
import scala.collection.immutable.Map$;

/**
 * Turns the VARIANT columns of a result that the Thrift Server sends into JSON text, since its
 * protocol has no such type. The server does so itself within arrays, maps and structs.
 */
final class ThriftResults extends Rule<LogicalPlan> {
  private static final String SENDER =
      "org.apache.spark.sql.hive.thriftserver.SparkExecuteStatementOperation";
  private static final String MARK = "__docberg_thrift_result";

  /** Marks a query that is just parsed, if its rows are to go to a client of the Thrift Server. */
  static LogicalPlan markIfSent(LogicalPlan parsed) {
    return isParsedForClient() && !parsed.exists(ThriftResults::isCommand) ? mark(parsed) : parsed;
  }

  static LogicalPlan mark(LogicalPlan query) {
    return new SubqueryAlias(new AliasIdentifier(MARK), query);
  }

  /**
   * Only the caller tells: the server's settings are often those of PySpark as well, and a running
   * statement may parse others, whose rows no client gets. {@code ThriftServerIT} fails if Spark
   * renames either class.
   */
  private static boolean isParsedForClient() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getClassName)
                    .filter(
                        name -> name.equals(SENDER) || name.equals(QueryExecution.class.getName()))
                    .findFirst())
        .filter(SENDER::equals)
        .isPresent();
  }

  private static boolean isCommand(LogicalPlan operator) {
    return operator instanceof Command
        || operator instanceof ParsedStatement
        || operator instanceof InsertIntoDir
        || MajorApi.isScript(operator);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof SubqueryAlias marked && marked.alias().equals(MARK))) {
      return plan;
    }
    LogicalPlan query = marked.child();
    return query.resolved() && query.output().exists(ThriftResults::isVariant)
        ? new Project(
            Scala.sequence(Scala.list(query.output()).stream().map(this::sendable).toList()), query)
        : query;
  }

  private NamedExpression sendable(Attribute column) {
    return isVariant(column)
        ? Catalyst.named(
            new StructsToJson(
                Map$.MODULE$.empty(), column, Option.apply(conf().sessionLocalTimeZone())),
            column.name())
        : column;
  }

  private static boolean isVariant(Attribute column) {
    return VariantValues.isType(column.dataType());
  }
}
