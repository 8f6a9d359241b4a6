package io.docberg.sql;

import io.docberg.spark.version.MajorApi;
import io.docberg.spark.version.MinorApi;
import io.docberg.spark.version.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;

/** Reaches every operator of a statement that is not yet analyzed. */
final class ParsedPlans {
  private ParsedPlans() {}

  static LogicalPlan transform(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    return plan.transformUpWithSubqueries(Scala.everywhere(operator -> visit(operator, rule)));
  }

  private static LogicalPlan visit(LogicalPlan operator, UnaryOperator<LogicalPlan> rule) {
    // WITH and EXPLAIN hold plans that are not their children.
    return operator instanceof UnresolvedWith with
        ? MinorApi.mapNamed(with, inner -> transform(inner, rule))
        : rule.apply(MajorApi.mapSupervised(operator, inner -> transform(inner, rule)));
  }
}
