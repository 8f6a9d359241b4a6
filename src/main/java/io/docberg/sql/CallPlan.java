package io.docberg.sql;

import static io.docberg.spark.version.Scala.sequence;

import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.collection.immutable.Seq;

/** A call as a node of Spark's plan. */
final class CallPlan extends LeafCommand {
  private final Call call;

  CallPlan(Call call) {
    super(call.procedure().columns().schema(), call.toString());
    this.call = call;
  }

  @Override
  public String nodeName() {
    return "Docberg";
  }

  @Override
  public Seq<Row> run(SparkSession spark) {
    return sequence(CallRunner.run(call, spark));
  }
}
