package io.docberg.sql;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.SupervisingCommand;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import scala.PartialFunction;
import scala.Tuple3;

/** Reaches every operator of a statement that is not yet analyzed. */
final class ParsedPlans {
  private ParsedPlans() {}

  static LogicalPlan transform(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    return plan.transformUpWithSubqueries(
        PartialFunction.fromFunction(operator -> visit(operator, rule)));
  }

  private static LogicalPlan visit(LogicalPlan operator, UnaryOperator<LogicalPlan> rule) {
    // These two hold plans that are not their children.
    if (operator instanceof SupervisingCommand command) {
      return command.withTransformedSupervisedPlan(inner -> transform(inner, rule));
    }
    if (operator instanceof UnresolvedWith with) {
      return with.copy(
          with.child(),
          with.cteRelations()
              .toList()
              .map(
                  cte ->
                      new Tuple3<>(cte._1(), (SubqueryAlias) transform(cte._2(), rule), cte._3())),
          with.allowRecursion());
    }
    return rule.apply(operator);
  }
}
