package io.docberg.sql;

import static io.docberg.spark.version.Scala.sequence;

import io.docberg.spark.version.ChildlessCommand;
import io.docberg.spark.version.Scala;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import scala.Enumeration;
import scala.collection.immutable.Seq;

/**
 * A call as a node of Spark's plan. Spark runs a command once, when the statement is submitted, and
 * not under EXPLAIN. The methods after {@link #run} are those that Scala makes for a case class.
 */
final class CallPlan extends ChildlessCommand {
  private final Call call;
  private final Seq<Attribute> output;

  CallPlan(Call call) {
    this.call = call;
    this.output =
        sequence(
            List.<Attribute>copyOf(
                Scala.list(DataTypeUtils.toAttributes(call.procedure().columns().schema()))));
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public String nodeName() {
    return "Docberg";
  }

  @Override
  public Seq<Row> run(SparkSession spark) {
    return sequence(CallRunner.run(call, spark));
  }

  @Override
  public Seq<LogicalPlan> children() {
    return sequence(List.of());
  }

  @Override
  public LogicalPlan clone() {
    return this;
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return sequence(List.of(TreePattern.COMMAND()));
  }

  @Override
  public int productArity() {
    return 1;
  }

  /** What plans, the UI and the event log show. */
  @Override
  public Object productElement(int index) {
    return call.toString();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof CallPlan;
  }
}
