package io.docberg.spark.version;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.command.RunnableCommand;
import scala.Enumeration;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The methods of a command that take a sequence, which is another type in each Scala. */
public abstract class ChildlessCommand extends LogicalPlan implements RunnableCommand {
  @Override
  public Statistics stats() {
    return RunnableCommand.super.stats();
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return this;
  }

  @Override
  @SuppressWarnings("checkstyle:MethodName")
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}
}
